package report

import (
	"cmp"

	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
	"provenance/internal/ui/view"
)

func (m *markdown) ranking(ranking view.Ranking) {
	headline, rest := rankingHeadline(ranking)
	m.block(0, "## "+prose(headline))
	if rest != "" {
		m.block(0, prose(rest))
	}
	m.failures(ranking)

	detailed, others := ranking.Detailed()
	for i, suspect := range detailed {
		m.position = i + 1
		m.entry(suspect)
	}

	for i, suspect := range others {
		m.position = len(detailed) + i + 1
		switch {
		case i == 0 && len(detailed) > 0:
			m.block(costHeading, "### Other commits")
		case i == 0 && ranking.Range != "":
			m.block(costHeading, "### Commits in "+code(ranking.Range, 120))
		}
		m.item(costHeading, briefMarkdown(suspect))
	}
}

func (m *markdown) failures(ranking view.Ranking) {
	// Where all the failures point at one commit, the headline has named it.
	disagree := triage.Disagree(ranking.Failures)
	for i, failure := range ranking.Failures {
		m.position = i + 1
		text := "✗ " + failureMarkdown(failure.Failure)
		if lead := leadOf(failure); disagree && lead != "" {
			text += " (" + prose(lead) + ")"
		}
		m.item(costAnswer, text)
	}

	for i, test := range ranking.Flaky {
		m.position = i + 1
		m.item(costHeading, "Flaky, and passed when run again: "+failureMarkdown(test))
	}
}

func failureMarkdown(failure cilog.Failure) string {
	text := cmp.Or(code(failure.Test, 160), "Error")
	if failure.File != "" {
		text += " at " + code(failure.Where(), 160)
	}
	if failure.Message != "" {
		text += ": " + code(failure.Message, 300)
	}
	return text
}

// briefMarkdown is the one line of a suspect that is not told in full.
func briefMarkdown(suspect triage.Suspect) string {
	text := short(suspect.SHA) + " " + code(suspect.Subject, 100)
	if suspect.Score >= leastShownScore {
		text += " · " + percent(suspect.Score)
	}

	if len(suspect.Links) == 0 {
		return text + " · " + notTraced + " · " + code(suspect.Author, 60)
	}
	for _, link := range suspect.Links[:min(len(suspect.Links), 3)] {
		text += " · " + link.Agent + " " + code(link.ID, 60)
	}
	return text
}

// entry tells a suspect in full.
func (m *markdown) entry(suspect triage.Suspect) {
	heading := "### " + short(suspect.SHA) + " " + code(suspect.Subject, 200)
	if suspect.Score > 0 {
		heading += " · " + percent(suspect.Score)
	}
	m.block(costHeading, heading)
	for _, reason := range suspect.Reasons {
		m.item(costAnswer, prose(reason))
	}

	if len(suspect.Links) == 0 {
		m.untraced(suspect.Author)
	}
	if suspect.SessionID != "" {
		m.origin(suspect)
	}

	switch check := suspect.Check; {
	case check.Label != "":
		m.block(costAnswer, "**Checks:** "+prose(check.Summary)+": "+code(commandGist(check.Label, 160), 160))
	case check.Summary != "":
		m.block(costAnswer, "**Checks:** "+prose(check.Summary))
	}

	for _, link := range suspect.Links {
		m.link(link, suspect.Links, suspect.Origin)
	}
}

func (m *markdown) origin(suspect triage.Suspect) {
	edit := "**The edit:** " + prose(editorText(suspect.Origin))
	if suspect.File != "" {
		edit += ", in " + code(suspect.Where(), 160)
	}
	m.block(costAnswer, edit)

	if lines := diffLines(suspect.Edit); len(lines) > 0 {
		m.block(costAnswer, fenced("diff", abridge(lines, 20)))
	} else if suspect.Command != "" {
		m.block(costAnswer, fenced("sh", abridge(linesOf(suspect.Command), 10)))
	}

	m.quote(costAnswer, "It was asked", suspect.Prompt)
	m.quote(costAnswer, "In answer to", suspect.Question)
	m.why(suspect.Why, suspect.SessionID)
}
