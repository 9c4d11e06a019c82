package report

import (
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// Review prints the risks of a range, then a line a commit, then each session once.
func (p *Printer) Review(review view.Review) {
	p.println(p.paint(bold, reviewHeadline(review)+"."))

	if len(review.Risks) > 0 {
		p.heading("Risks")
	}
	for _, risk := range review.Risks {
		words := wordsOf(risk)
		p.println(p.mark(words.Mark) + " " + p.paint(yellow, short(risk.SHA)) + "  " + words.text(Line))
	}

	if len(review.Commits) > 0 {
		p.heading("Commits")
	}
	var rows [][]string
	for _, commit := range review.Commits {
		hash := p.mark(commitMark(commit)) + " " + p.paint(yellow, short(commit.SHA))
		rows = append(rows, []string{hash, clip(commit.Subject, 72), p.paint(faint, authorship(commit.Commit))})
	}
	p.table(rows, 1)

	for _, session := range review.Sessions {
		p.println("")
		p.reviewedSession(session)
	}
}

func (p *Printer) heading(text string) {
	p.println("")
	p.println(p.paint(bold, text))
}

func (p *Printer) reviewedSession(session view.ReviewedSession) {
	link := session.Link
	p.field("session", Line(view.RootID(link)))
	p.row(p.label("") + p.paint(faint, sessionFacts(session)))
	if link.Status == resolver.Missing {
		p.absence(link)
		return
	}
	p.row(p.label("title") + p.paint(bold, clip(titleOf(link.Root), 120)))

	requests, others := session.MainRequests(maxReviewedRequests)
	label := "asked"
	for _, request := range requests {
		p.reviewedRequest(label, request)
		label = "then"
	}
	p.smallerRequests(others)

	p.command("read it", "provenance transcript "+Line(link.Root.ID)+" --prompts")
}

func (p *Printer) reviewedRequest(label string, request view.ReviewedRequest) {
	start := p.label(label) + p.paint(yellow, someCommits(request.Commits)) + "  "
	if request.Question == "" {
		p.row(start + requestGist(request.Text, 140))
		return
	}

	// A question stands at the end of its reply, so it is the start that gives way.
	start += clip(request.Text, 50) + p.paint(faint, "  in answer to: ")
	p.row(start + p.paint(faint, ending(request.Question, p.room(start, 90))))
}
