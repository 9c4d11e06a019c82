package report

import (
	"fmt"

	"provenance/internal/diagnose/bisect"
	"provenance/internal/ui/view"
)

// Bisect prints each cause with its failures, its proof and its edits, and then what was run.
func (p *Printer) Bisect(answer bisect.Report) {
	causes := view.CausesOf(answer)
	for _, cause := range causes {
		p.cause(cause)
		p.println("")
	}

	p.run(answer.Run)
	p.field("range", Line(answer.Range)+p.paint(faint, "  "+runsText(answer)))
	p.handoff(handoffOfCauses(causes))
}

func (p *Printer) cause(cause view.Cause) {
	p.failures(namedFailures(cause))
	p.field("verdict", p.paint(bold, verdictSentence(cause)+"."))

	label := "because"
	for _, reason := range cause.Reasons {
		p.field(label, Line(reason))
		label = ""
	}
	if cause.SHA == "" && len(cause.Changes) == 0 {
		return
	}

	p.println("")
	if cause.SHA != "" {
		p.row(p.commitTitle(cause.SHA, cause.Commit.Subject))
	}
	p.changes(cause.Changes)

	edits, _ := firstOf(cause.Edits, maxEditsShown)
	for _, edit := range edits {
		if edit.SHA != cause.SHA {
			p.field("merged", p.paint(yellow, short(edit.SHA))+"  "+clip(edit.Subject, 200))
		}
		p.origin(withoutDiff(edit))
	}
}

func (p *Printer) changes(changes []bisect.Change) {
	changes, more := firstOf(changes, maxChangesShown)

	label := "change"
	for _, change := range changes {
		title := p.paint(bold, Line(change.Where()))
		if change.SessionID != "" {
			title += p.paint(faint, "  by "+editorText(change.Origin))
		}
		p.field(label, title)
		label = ""

		for _, line := range abridge(linesOf(change.Text), maxEditRows) {
			p.diffRow(line)
		}
	}

	if more > 0 {
		p.field("", fmt.Sprintf("and %d more, which --json lists", more))
	}
}
