package report

import (
	"context"
	"io"

	"provenance/internal/diagnose/bisect"
	"provenance/internal/diagnose/triage"
	"provenance/internal/privacy"
	"provenance/internal/session/activity"
	"provenance/internal/ui/view"
)

// proofPage is what the template "proof" shows.
type proofPage struct {
	Range, Runs string
	Causes      []shownCause
}

type shownCause struct {
	view.Cause
	Sentence string
	Failed   rankingPage
	Shown    []shownChange
	More     int
}

// A shownChange has its lines against the parent. The edit behind it may have started from other ones.
type shownChange struct {
	bisect.Change
	Rows []diffRow
}

// BisectHTML writes the answer of bisect, redacted, as one page that needs nothing else. It reads the transcripts.
func BisectHTML(ctx context.Context, w io.Writer, gate *privacy.Gate, rules activity.Rules, answer bisect.Report) error {
	spotlight := view.SpotlightOnCauses(view.CausesOf(answer))
	transcripts, err := view.Reader{Gate: gate, Rules: rules}.Transcripts(ctx, spotlight)
	if err != nil {
		return err
	}

	answer = privacy.Redacted(ctx, gate, answer)
	causes := view.CausesOf(answer)
	proof := proofPage{Range: answer.Range, Runs: runsText(answer)}
	for _, cause := range causes {
		proof.Causes = append(proof.Causes, shownCauseOf(cause))
	}

	return page{
		template: "proof", Title: bisectHeadline(answer, causes), View: proof,
		Warnings: answer.Warnings, Transcripts: transcripts, Handoff: handoffOfCauses(causes),
	}.write(w)
}

func shownCauseOf(cause view.Cause) shownCause {
	const mostChanges = 100

	shown := shownCause{Cause: cause, Sentence: verdictSentence(cause)}
	shown.Failed.Failures, shown.Failed.MoreFailures = firstOf(namedFailures(cause), maxFailures)
	for i := range shown.Failed.Failures {
		shown.Failed.Failures[i].Evidence = triage.None
	}

	var changes []bisect.Change
	changes, shown.More = firstOf(cause.Changes, mostChanges)
	for _, change := range changes {
		hunk := signedLines(linesOf(change.Text), len("+"))
		shown.Shown = append(shown.Shown, shownChange{change, hunkRows(change.File, hunk)})
	}
	return shown
}
