package report

import (
	"context"
	"io"
	"slices"

	"provenance/internal/diagnose/triage"
	"provenance/internal/privacy"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// The limits of a report that stands alone.
const (
	maxCards    = 20
	maxFailures = 50
)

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

	d = privacy.Redacted(ctx, gate, d)
	p := page{Warnings: d.Warnings, Transcripts: transcripts}
	switch {
	case d.isRanking():
		p.ranking(d.Ranking)
	case d.IsReview:
		p.review(d.Commits)
		isUntraced := func(commit resolver.Commit) bool { return len(commit.Sessions) == 0 }
		p.Cards, _ = firstOf(slices.DeleteFunc(d.Commits, isUntraced), maxCards)
	default:
		p.commit(view.CommitPage{Commit: d.Commits[0], Timelines: transcripts.Timelines})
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

func (p *page) review(commits []resolver.Commit) {
	review := view.ReviewOf(commits)
	p.template = "review"
	p.Title = reviewHeadline(review)
	p.View = review
}

func (p *page) commit(commit view.CommitPage) {
	p.template = "commit"
	p.Title = commitHeadline(commit.Commit)
	p.View = commit
}
