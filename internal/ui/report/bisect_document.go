package report

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"provenance/internal/diagnose/bisect"
	"provenance/internal/diagnose/triage"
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

// OfBisect returns the document from which the page for the answer of bisect is made.
func OfBisect(answer bisect.Report) Document {
	causes := view.CausesOf(answer)
	d := Document{Ranking: view.Ranking{Evidence: triage.None, Range: answer.Range}, Warnings: answer.Warnings}
	sentences := []string{bisectHeadline(answer, causes)}

	for _, cause := range causes {
		d.Failures = append(d.Failures, namedFailures(cause)...)
		if len(causes) > 1 {
			sentences = append(sentences, failedTestsText(cause)+" · "+verdictSentence(cause))
		}

		for _, edit := range cause.Edits {
			edit.Reasons = slices.Concat([]string{failedTestsText(cause) + " " + cause.Reasons[0]}, cause.Reasons[1:])
			// The page has a card for a second commit only if that has a score.
			if len(causes) > 1 || len(cause.Edits) > 1 {
				edit.Score = 1
			}
			d.Entries = append(d.Entries, edit)
		}
	}

	if len(d.Entries) == 0 {
		sentences = append(sentences, "What the runs show: "+strings.Join(causes[0].Reasons, "; "))
	} else {
		d.Evidence = triage.Strong
	}
	d.Verdict = strings.Join(append(sentences, "It took "+runsText(answer)), ". ") + "."
	return d
}

// failedTestsText cuts no name, since it comes before redaction.
func failedTestsText(cause view.Cause) string {
	name := cause.Test
	if name == "" {
		name = "the command"
	}
	if more := len(cause.Failures) - 1; more > 0 {
		return fmt.Sprintf("%s (and %d more)", name, more)
	}
	return name
}
