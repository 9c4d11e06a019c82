package report

import (
	"context"
	"io"
	"slices"

	"provenance/internal/diagnose/triage"
	"provenance/internal/privacy"
	"provenance/internal/ui/view"
)

// maxFailures is the limit of a report that stands alone.
const maxFailures = 50

// HTML writes the document, redacted, as one page that needs nothing else. It reads the transcripts.
func (d Document) HTML(ctx context.Context, w io.Writer, gate *privacy.Gate) error {
	spotlight := view.SpotlightOnCommits(d.Commits)
	if d.isRanking() {
		spotlight = d.Spotlight()
	}
	transcripts, err := view.Reader{Gate: gate, Rules: d.Rules}.Transcripts(ctx, spotlight)
	if err != nil {
		return err
	}

	p := page{Transcripts: transcripts}
	if d.isRanking() {
		d = privacy.Redacted(ctx, gate, d)
		p.Warnings, p.Handoff = d.Warnings, handoffOfRanking(d.Ranking)
		p.ranking(d.Ranking)
		return p.write(w)
	}

	review := d.ReviewPage(ctx, gate, view.ExportedLines)
	p.template, p.Title, p.View, p.Handoff = "review", review.Title(), review, review.handoff()
	if review.IsRange {
		const mostCards = 20
		isUntraced := func(commit view.ReviewedCommit) bool { return len(commit.Sessions) == 0 }
		p.Cards, _ = firstOf(slices.DeleteFunc(slices.Clone(review.Commits), isUntraced), mostCards)
	}
	return p.write(w)
}

// rankingPage is what the template "ranking" shows.
type rankingPage struct {
	view.Ranking
	Detailed, Rest          []triage.Suspect
	MoreFailures, MoreFlaky int
}

func (p *page) ranking(ranking view.Ranking) {
	shown := rankingPage{Ranking: ranking}
	shown.Detailed, shown.Rest = ranking.Detailed()
	p.Title, shown.Verdict = rankingHeadline(ranking)

	shown.Failures, shown.MoreFailures = firstOf(ranking.Failures, maxFailures)
	shown.Flaky, shown.MoreFlaky = firstOf(ranking.Flaky, maxFailures)

	// Where all the failures point at one commit, the headline has named it.
	if !triage.Disagree(ranking.Failures) {
		for i := range shown.Failures {
			shown.Failures[i].Evidence = triage.None
		}
	}

	p.template = "ranking"
	p.View = shown
}
