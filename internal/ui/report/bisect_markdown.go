package report

import (
	"context"
	"fmt"
	"io"

	"provenance/internal/diagnose/bisect"
	"provenance/internal/privacy"
	"provenance/internal/ui/view"
)

// BisectMarkdown writes the answer of bisect, redacted and within a budget.
func BisectMarkdown(ctx context.Context, w io.Writer, gate *privacy.Gate, answer bisect.Report) error {
	answer = privacy.Redacted(ctx, gate, answer)
	causes := view.CausesOf(answer)

	m := &markdown{}
	m.block(0, "## "+prose(bisectHeadline(answer, causes)))
	m.block(0, "The range is "+code(answer.Range, 120)+". It took "+runsText(answer)+".")
	for i, cause := range causes {
		m.position = i + 1
		if len(causes) > 1 {
			m.block(costHeading, "### "+prose(verdictSentence(cause)))
		}
		m.cause(cause)
	}
	m.handoff(handoffOfCauses(causes))
	return m.finish(w, answer.Warnings)
}

func (m *markdown) cause(cause view.Cause) {
	const maxFailuresShown = 10

	failures, more := firstOf(cause.Failures, maxFailuresShown)
	for _, failure := range failures {
		if isNamed(failure) {
			m.item(costHeading, "✗ "+failureMarkdown(failure))
		}
	}
	if more > 0 {
		m.item(costHeading, fmt.Sprintf("and %d more", more))
	}

	var reasons []string
	for _, reason := range cause.Reasons {
		reasons = append(reasons, prose(reason))
	}
	m.block(costAnswer, list("What the runs show", reasons))

	changes, more := firstOf(cause.Changes, maxChangesShown)
	for _, change := range changes {
		text := "**The change** at " + code(change.Where(), 160)
		if change.SessionID != "" {
			text += ", by " + prose(editorText(change.Origin))
		}
		if lines := linesOf(change.Text); len(lines) > 0 {
			text += "\n\n" + fenced("diff", abridge(lines, 20))
		}
		m.block(costAnswer, text)
	}
	if more > 0 {
		m.block(costAnswer, fmt.Sprintf("And %d more changes, which `--json` lists.", more))
	}

	edits, _ := firstOf(cause.Edits, maxEditsShown)
	for _, edit := range edits {
		m.entry(withoutDiff(edit))
	}
}
