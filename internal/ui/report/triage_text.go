package report

import (
	"fmt"
	"strings"

	"provenance/internal/diagnose/forge"
	"provenance/internal/diagnose/triage"
	"provenance/internal/parse/cilog"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// These keep the answer near one screen. JSON has everything.
const (
	maxFailureRows = 5
	maxSuspectRows = 10
	maxEditRows    = 8
	// A runner-up among the first detailedSuspects is explained from this score on.
	detailedSuspects = 3
	runnerUpScore    = 0.15
)

// Triage prints the failures, the verdict, the likeliest commits in full and then the others.
func (p *Printer) Triage(report triage.Report) {
	p.run(report.Run)
	p.failures(report.Failures)
	p.flaky(report.Flaky)

	size := plural(len(report.Suspects), "commit") + rangeSource(report.RangeFrom)
	p.field("range", Line(report.Range)+p.paint(faint, "  "+size))
	p.field("verdict", p.paint(bold, Line(report.Verdict)))

	p.suspects(report.Suspects, report.Evidence != triage.None)
	p.handoff(handoffOfRanking(OfTriage(report).Ranking))
}

func (p *Printer) suspects(suspects []triage.Suspect, hasEvidence bool) {
	var rows [][]string
	for i, suspect := range suspects {
		isRunnerUp := i < detailedSuspects && suspect.Score >= runnerUpScore
		if hasEvidence && (i == 0 || isRunnerUp) {
			p.println("")
			p.suspect(suspect)
		} else {
			rows = append(rows, p.suspectRow(suspect))
		}
	}
	if len(rows) == 0 {
		return
	}

	// With no evidence, the list is all that there is to see.
	more := 0
	if hasEvidence {
		rows, more = firstOf(rows, maxSuspectRows)
	}
	p.println("")
	p.table(rows, 1)
	if more > 0 {
		p.println(p.paint(faint, fmt.Sprintf("and %d more, which --json lists", more)))
	}
}

// Warnings prints them, for a reader who has no standard error.
func (p *Printer) Warnings(warnings []string) {
	for _, warning := range warnings {
		p.field("warning", clip(warning, 300))
	}
}

func (p *Printer) suspectRow(suspect triage.Suspect) []string {
	score := ""
	if suspect.Score >= leastShownScore {
		score = percent(suspect.Score)
	}

	return []string{
		p.paint(yellow, short(suspect.SHA)),
		clip(suspect.Subject, 72),
		p.paint(faint, madeText(suspect.Author, suspect.Links)),
		score,
	}
}

func (p *Printer) failures(failures []triage.Failure) {
	// Where all the failures point at one commit, the verdict names it.
	disagree := triage.Disagree(failures)
	failures, more := firstOf(failures, maxFailureRows)

	label := "failed"
	for _, failure := range failures {
		p.field(label, p.paint(red, "✗ ")+p.failureTitle(failure.Failure))
		label = ""

		if failure.Message != "" {
			p.field("", "  "+clip(failure.Message, 200))
		}
		if lead := leadOf(failure); disagree && lead != "" {
			p.field("", "  "+p.paint(faint, lead))
		}
	}

	if more > 0 {
		p.field("", fmt.Sprintf("and %d more", more))
	}
}

func (p *Printer) flaky(tests []cilog.Failure) {
	tests, more := firstOf(tests, maxFailureRows)

	label := "flaky"
	for _, test := range tests {
		p.field(label, p.paint(yellow, "! ")+p.failureTitle(test)+p.paint(faint, "  passed when run again"))
		label = ""
	}

	if more > 0 {
		p.field("", fmt.Sprintf("and %d more", more))
	}
}

func (p *Printer) failureTitle(failure cilog.Failure) string {
	return strings.TrimSpace(p.paint(bold, clip(failure.Test, 160)) + "  " + Line(failure.Where()))
}

// leadOf names a failure's own first suspect.
func leadOf(failure triage.Failure) string {
	switch failure.Evidence {
	case triage.Strong:
		return "most likely from " + short(failure.Suspects[0])
	case triage.Weak:
		return "best guess: " + short(failure.Suspects[0])
	}
	return ""
}

func rangeSource(from triage.Source) string {
	switch from {
	case triage.FromArgument:
		return ""
	case triage.FromUpstream, triage.FromDefaultBranch:
		return " ahead of the " + string(from)
	case triage.FromPassingRun:
		return " since the " + string(from)
	case triage.FromRecentCommits:
		return ", the most recent; name a range for others"
	}
	return " of the " + string(from)
}

func (p *Printer) run(run forge.Run) {
	if run.ID != 0 {
		p.field("run", clip(run.Workflow, 60)+" on "+short(run.SHA)+"  "+p.paint(faint, Line(run.URL)))
	}
}

// madeText names a commit's sessions, or else its author.
func madeText(author string, links []resolver.Link) string {
	if len(links) == 0 {
		return notTraced + " · " + clip(author, 60)
	}

	var names []string
	for _, link := range links {
		names = append(names, link.Agent+" "+view.RootID(link))
	}
	return some(names, 2)
}

func (p *Printer) suspect(suspect triage.Suspect) {
	p.row(p.commitTitle(suspect.SHA, suspect.Subject) + "  " + percent(suspect.Score))

	label := "because"
	for _, reason := range suspect.Reasons {
		p.field(label, Line(reason))
		label = ""
	}
	p.origin(suspect)
}
