package report

import (
	"cmp"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/diagnose/bisect"
	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
	"provenance/internal/ui/view"
)

// A report of a failure ends with the one command that hands its finding to an agent. It is there to be pasted
// into a shell, so no text of a log or a transcript may end its quotes.

// handoffOfRanking is empty unless some commit is tied to the failures.
func handoffOfRanking(ranking view.Ranking) string {
	if ranking.Evidence == triage.None || len(ranking.Entries) == 0 {
		return ""
	}
	suspect := ranking.Entries[0]

	var own, tied []cilog.Failure
	for _, failure := range ranking.Failures {
		tied = append(tied, failure.Failure)
		if len(failure.Suspects) > 0 && failure.Suspects[0] == suspect.SHA {
			own = append(own, failure.Failure)
		}
	}
	if len(own) == 0 {
		own = tied
	}

	lead := "The likeliest cause is "
	if ranking.Evidence == triage.Weak {
		lead = "The best guess at the cause is "
	}
	return handoffCommand(short(suspect.SHA), own, lead+placeIn(short(suspect.SHA), suspect.Where()))
}

// handoffOfCauses is for the first cause, and empty unless that is a commit or a session's uncommitted work.
func handoffOfCauses(causes []view.Cause) string {
	if len(causes) == 0 {
		return ""
	}
	cause := causes[0]

	var places []string
	target := short(cause.SHA)
	for _, change := range cause.Changes {
		places = append(places, change.Where())
		target = cmp.Or(target, change.Session.RootID)
	}

	lead := "Runs of the test show that the cause is "
	if cause.Verdict == bisect.Flaky {
		lead = "Runs of the test show that it became flaky with "
	}
	change := cmp.Or(short(cause.SHA), "the uncommitted changes")
	return handoffCommand(target, cause.Failures, lead+placeIn(change, some(places, 3)))
}

func placeIn(change, place string) string {
	if place == "" {
		return change
	}
	return clip(place, 200) + " in " + change
}

func handoffCommand(target string, failures []cilog.Failure, cause string) string {
	if target == "" || len(failures) == 0 {
		return ""
	}

	first := failures[0]
	finding := clip(cmp.Or(first.Test, first.Where(), "The command"), 100) + " fails"
	if len(failures) > 1 {
		finding += ", with " + plural(len(failures)-1, "other")
	}
	if first.Message != "" {
		finding += ": " + strings.TrimRight(clip(first.Message, 120), ".")
	}

	finding = endsQuotes().ReplaceAllString(finding+". "+cause+".", `"`)
	return "provenance resume " + plainName(target) + " --prompt '" + finding + "'"
}

var (
	// endsQuotes has PowerShell's marks too. The backslash is for fish.
	endsQuotes = lazy.Regexp(`\\*['‘’‚‛]`)
	notInAName = lazy.Regexp(`[^\pL\pN._/~^:-]`)
)

// plainName makes an id or a revision safe to stand in a command without quotes.
func plainName(name string) string { return notInAName().ReplaceAllString(beginning(name, 120), "_") }

// handoff prints such a command on one line, since a break inside its quotes would change it.
func (p *Printer) handoff(command string) {
	if command != "" && !p.IsForModel {
		p.verbatim("", p.label("fix it")+p.paint(cyan, command))
	}
}

func (m *markdown) handoff(command string) {
	if command != "" {
		m.block(0, "**To hand this to an agent:**\n\n"+fenced("sh", []string{command}))
	}
}
