package report

import (
	"cmp"
	"fmt"
	"strings"

	"provenance/internal/cilog"
	"provenance/internal/triage"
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
	p.failures(report.Failures)
	p.flaky(report.Flaky)
	p.field("range", Line(report.Range)+p.paint(faint, "  "+plural(len(report.Suspects), "commit")+rangeSource(report.RangeFrom)))
	p.field("verdict", p.paint(bold, Line(report.Verdict)))
	var rows [][]string
	for i, suspect := range report.Suspects {
		if report.Evidence != triage.None && (i == 0 || i < detailedSuspects && suspect.Score >= runnerUpScore) {
			p.println("")
			p.suspect(suspect)
			continue
		}
		score := ""
		if suspect.Score >= 0.005 {
			score = percent(suspect.Score)
		}
		rows = append(rows, []string{p.paint(yellow, short(suspect.SHA)), clip(suspect.Subject, 72), p.paint(faint, madeText(suspect.Author, suspect.Links)), score})
	}
	if len(rows) > 0 {
		p.println("")
	}
	// With no evidence, the list is all that there is to see.
	shown := len(rows)
	if report.Evidence != triage.None {
		shown = min(shown, maxSuspectRows)
	}
	if p.table(rows[:shown], 1); shown < len(rows) {
		p.println(p.paint(faint, fmt.Sprintf("and %d more, which --json lists", len(rows)-shown)))
	}
}

func (p *Printer) failures(failures []triage.Failure) {
	label := "failed"
	disagree := triage.Disagree(failures)
	for _, failure := range failures[:min(len(failures), maxFailureRows)] {
		p.field(label, p.paint(red, "✗ ")+p.failureTitle(failure.Failure))
		label = ""

		if failure.Message != "" {
			p.field("", "  "+clip(failure.Message, 200))
		}
		if lead := leadOf(failure); disagree && lead != "" {
			p.field("", "  "+p.paint(faint, lead))
		}
	}
	if len(failures) > maxFailureRows {
		p.field("", fmt.Sprintf("and %d more", len(failures)-maxFailureRows))
	}
}

func (p *Printer) flaky(tests []cilog.Failure) {
	label := "flaky"
	for _, test := range tests[:min(len(tests), maxFailureRows)] {
		p.field(label, p.paint(yellow, "! ")+p.failureTitle(test)+p.paint(faint, "  passed when run again"))
		label = ""
	}
	if len(tests) > maxFailureRows {
		p.field("", fmt.Sprintf("and %d more", len(tests)-maxFailureRows))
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

func rangeSource(from string) string {
	switch from {
	case "argument":
		return ""
	case "upstream", "default branch":
		return " ahead of the " + from
	case "recent commits":
		return ", the most recent; name a range for others"
	}
	return " of the " + from
}

// madeText names a commit's sessions, or else its author.
func madeText(author string, links []resolver.Link) string {
	if len(links) == 0 {
		return notTraced + " · " + clip(author, 60)
	}
	var names []string
	for _, link := range links {
		names = append(names, link.Agent+" "+cmp.Or(link.Root.ID, link.ID))
	}
	return some(names, 2)
}

func (p *Printer) suspect(suspect triage.Suspect) {
	p.row(p.paint(yellow, short(suspect.SHA)) + "  " + p.paint(bold, clip(suspect.Subject, 200)) + "  " + percent(suspect.Score))
	label := "because"
	for _, reason := range suspect.Reasons {
		p.field(label, Line(reason))
		label = ""
	}
	p.origin(suspect)
}

// Blame prints a line, its commit, and the edit behind it.
func (p *Printer) Blame(answer triage.Attribution) {
	p.row(p.paint(bold, Line(answer.Where())) + "  " + clip(answer.Text, 200))
	p.println("")
	p.row(p.paint(yellow, short(answer.SHA)) + "  " + p.paint(bold, clip(answer.Subject, 200)))
	p.origin(triage.Suspect{SHA: answer.SHA, Author: answer.Author, Place: answer.Place, Origin: answer.Origin, Links: answer.Links})
}

func (p *Printer) origin(suspect triage.Suspect) {
	if len(suspect.Links) == 0 {
		p.field("author", clip(suspect.Author, 60)+p.paint(faint, " · "+notTraced))
	}
	var resolved *resolver.Link
	for i, link := range suspect.Links {
		p.println(pad(p.paint(faint, "session"), labelWidth) + Line(cmp.Or(link.Root.ID, link.ID)) + p.paint(faint, "  "+Line(link.Agent)+" · "+basisText(link)))
		if link.Status == resolver.Missing {
			p.field("missing", p.paint(red, Line(link.Reason)))
			p.field("hint", Line(link.Hint))
		} else if resolved == nil || link.Root.ID == suspect.Session.RootID {
			resolved = &suspect.Links[i]
		}
	}
	if resolved == nil {
		if suspect.File != "" && len(suspect.Reasons) > 0 {
			p.field("look at", Line(suspect.Where()))
		}
		return
	}
	if suspect.Request != "" {
		p.field("asked", clip(suspect.Request, 300))
	} else if suspect.SessionID != resolved.Root.ID || suspect.Prompt == "" {
		p.requests(*resolved)
	}
	target := short(suspect.SHA)
	if suspect.SessionID == "" {
		p.field("edit", p.paint(faint, "no step of the transcripts shows "+Line(cmp.Or(suspect.Where(), "the change"))+" being written"))
	} else {
		p.editBy(suspect, *resolved)
		target = Line(suspect.SessionID)
	}
	if check := suspect.Check; check.Outcome != "" {
		marks := map[triage.Outcome]string{triage.Passed: p.paint(green, "✓"), triage.NeverRan: p.paint(yellow, "!"), triage.Unknown: p.paint(yellow, "?")}
		p.field("checks", cmp.Or(marks[check.Outcome], p.paint(red, "✗"))+" "+strings.TrimSuffix(Line(check.Summary)+":  "+clip(check.Command, 100), ":  "))
	}
	p.command("read it", "provenance transcript "+target)
}

func (p *Printer) editBy(suspect triage.Suspect, link resolver.Link) {
	if suspect.Prompt != "" && suspect.SessionID == link.Root.ID {
		p.request("asked", suspect.Prompt, suspect.Question)
	}
	step := resolver.Step{SessionID: suspect.SessionID, Name: suspect.Session.Name, Seq: suspect.Seq}
	p.field("edit", p.paint(bold, stepText(step, link))+":  "+Line(suspect.Where()))
	if suspect.Command != "" {
		p.field("", "$ "+clip(suspect.Command, 200))
	}
	rows := 0
	for _, line := range diffLines(suspect.Edit) {
		colour, changed := map[byte]style{'+': green, '-': red}[line[0]]
		if changed && rows < maxEditRows {
			p.row(pad("", labelWidth) + p.paint(colour, strings.ReplaceAll(Inert(line), "\t", "    ")))
			rows++
		}
	}
	if suspect.Prompt != "" && suspect.SessionID != link.Root.ID {
		p.field("its task", clip(suspect.Prompt, 300))
	}
}
