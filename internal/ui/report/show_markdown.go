package report

import (
	"cmp"
	"fmt"

	"provenance/internal/diagnose/triage"
	"provenance/internal/privacy"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

func (m *markdown) commit(commit resolver.Commit) {
	m.block(0, "## "+prose(commitHeadline(commit)))

	m.position = 1
	m.block(costHeading, "### "+short(commit.SHA)+" "+code(commit.Subject, 200))
	for _, risk := range view.TestRisks(commit) {
		words := wordsOf(risk)
		m.item(costHeading, words.Mark+" It "+words.Phrase+": "+code(words.Quote, 200))
	}
	for _, note := range jointNotes(commit.Sessions) {
		m.item(costHeading, note.Mark+" "+note.text(shortCode))
	}

	if len(commit.Sessions) == 0 {
		m.untraced(commit.Author)
	}
	for _, link := range commit.Sessions {
		m.link(link, commit.Sessions, triage.Origin{})
	}
	if _, resolved := (resolver.Report{Commits: []resolver.Commit{commit}}).Count(); resolved > 0 {
		m.handoff("provenance resume " + short(commit.SHA))
	}
}

func (m *markdown) untraced(author string) {
	m.block(costAnswer, "It is not traced to a session. The author is "+code(author, 60)+".")
}

// link writes one of a commit's links. It leaves out what has been told of the suspect edit already.
func (m *markdown) link(link resolver.Link, links []resolver.Link, told triage.Origin) {
	m.block(costAnswer, "**Session** "+code(view.RootID(link), 80)+" · "+prose(linkFacts(link)))
	if link.Status == resolver.Missing {
		m.block(costAnswer, absenceMarkdown(link))
		return
	}
	if privacy.IsWithheld(link) {
		m.block(costAnswer, withheldNote)
	}

	requests, others := view.MainRequests(link)
	for _, request := range requests {
		if request.Text != told.Prompt {
			m.quote(costAnswer, "The session was asked", request.Text)
			m.quote(costAnswer, "In answer to", request.Question)
			m.why(request.Why[:min(len(request.Why), 1)], link.Root.ID)
		}
	}
	if others > 0 {
		m.block(costDetail, "And "+plural(others, "smaller request")+", which `--json` lists.")
	}

	m.partInCommit(link)
	if link.Task != nil && link.Task.Text != told.Prompt {
		m.quote(costDetail, "Its task", link.Task.Text)
	}

	if checks := checkListOf(link, links); len(checks.Checks) > 0 || (len(checks.Notes) > 0 && told.Check.Summary == "") {
		m.block(costAnswer, checksMarkdown(checks))
	}
	if len(link.Children) > 0 {
		m.block(costDetail, childrenMarkdown(link))
	}

	sessionID := cmp.Or(told.SessionID, link.Stretch.SessionID, link.Root.ID)
	m.block(costDetail, "**Read it:** "+code("provenance transcript "+sessionID, 120))
}

// partInCommit says how much of a commit a session wrote, and who in its tree committed.
func (m *markdown) partInCommit(link resolver.Link) {
	if link.Lines > 0 {
		m.block(costAnswer, "**It wrote** "+plural(link.Lines, "line")+" of the commit.")
	}
	if call := link.MadeBy; call != nil {
		command := code(commandGist(call.Command, 200), 200)
		m.block(costAnswer, "**Committed by** "+prose(stepText(call.Step, link.Root.ID))+": "+command)
	}
	if subagents := view.Subagents(link); len(link.Squashed) > 0 && len(subagents) > 0 {
		m.block(costAnswer, "**The commits behind it were made by** "+code(some(subagents, 8), 200))
	}
}

func absenceMarkdown(link resolver.Link) string {
	return "**Missing:** " + prose(link.Reason) + ". Hint: " + code(link.Hint, 300)
}

func checksMarkdown(link checkList) string {
	var items []string
	for _, check := range link.Checks {
		mark, verb := checkOutcome(check)
		where := prose(stepText(check.Step, link.Root.ID)) + staleness(check)
		item := mark + " " + code(checkLabel(check, 100), 100) + " " + verb + " in " + where
		if check.Summary != "" {
			item += ": " + code(check.Summary, 200)
		}
		items = append(items, item)
	}

	for _, note := range link.Notes {
		items = append(items, note.Mark+" "+note.text(shortCode))
	}
	return list("Checks before the commit", items)
}

func childrenMarkdown(link resolver.Link) string {
	children, more := firstOf(link.Children, maxChildRows)

	var items []string
	for _, child := range children {
		item := code(cmp.Or(child.Name, child.ID), 40)
		if child.Title != "" {
			item += ": " + code(child.Title, 80)
		}
		if files := link.Files[child.ID]; len(files) > 0 {
			item += ", changed " + code(some(files, 3), 160)
		}
		items = append(items, item)
	}

	if more > 0 {
		items = append(items, fmt.Sprintf("and %d more", more))
	}
	return list("Subagents", items)
}
