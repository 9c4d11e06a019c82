package report

import (
	"strings"

	"provenance/internal/privacy"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// review writes what suits a pull request. Hashes stay plain, so that the forge links them.
func (m *markdown) review(review view.Review) {
	m.block(0, "## "+reviewHeadline(review))

	if len(review.Risks) > 0 {
		m.block(0, "### Risks")
	}
	for i, risk := range review.Risks {
		m.position = i + 1
		words := wordsOf(risk)
		m.item(costHeading, words.Mark+" "+short(risk.SHA)+" "+words.text(shortCode))
	}

	if len(review.Commits) > 0 {
		m.block(0, "### Commits")
	}
	for i, commit := range review.Commits {
		m.position = i + 1
		mark := strings.TrimPrefix(commitMark(commit)+" ", "· ") // the list has a bullet of its own
		heading := mark + short(commit.SHA) + " " + code(commit.Subject, 100)
		m.item(costAnswer, heading+" · "+prose(authorship(commit.Commit)))
	}

	for i, session := range review.Sessions {
		m.position = i + 1
		m.block(costDetail, sessionMarkdown(session))
	}
}

func sessionMarkdown(session view.ReviewedSession) string {
	link := session.Link
	lines := []string{"### Session " + code(view.RootID(link), 80), ""}

	facts := prose(sessionFacts(session))
	switch {
	case link.Status == resolver.Missing:
		lines = append(lines, facts+". "+absenceMarkdown(link))
	case privacy.IsWithheld(link):
		lines = append(lines, facts+". "+withheldNote)
	default:
		lines = append(lines, code(titleOf(link.Root), 120)+" · "+facts)
	}

	requests, others := session.MainRequests(maxReviewedRequests)
	if len(requests) > 0 {
		lines = append(lines, "")
	}
	for _, request := range requests {
		item := "- Asked " + code(requestGist(request.Text, 240), 240)
		if request.Question != "" {
			item += " in answer to " + code(ending(request.Question, 160), 160)
		}
		lines = append(lines, item+" → "+someCommits(request.Commits))
	}
	if others > 0 {
		lines = append(lines, "- and "+plural(others, "smaller request"))
	}
	return strings.Join(lines, "\n")
}
