package triage

import (
	"context"
	"slices"
	"strings"

	"provenance/internal/diagnose/rank"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
)

// That a commit was pushed does not show that it passed, so the cause may lie before a default range.
const (
	// earlierFactor multiplies the share of such a commit, since new work is still the likelier cause.
	earlierFactor = 0.25
	// leastEarlierShare is the share from which one of them makes the range wider.
	leastEarlierShare = 0.1
)

// Widen adds the rest of the branch, and at least so many earlier commits. It reports false, and does nothing, if
// there are none to be had or the range's start is no guess.
func (o *Opened) Widen(ctx context.Context, count int) bool {
	if o.Base == "" || slices.Contains([]Source{FromArgument, FromPassingRun, FromPullRequest}, o.From) {
		return false
	}

	own, err := o.Commits(ctx)
	if err != nil {
		return false
	}
	fork, _ := o.History.Line(ctx, "merge-base", o.Base, o.Tip) // without one, git fails below
	start, added, err := goBack(ctx, o.History, fork, count)
	if err != nil || added == 0 {
		return false
	}
	if branchStart, err := o.History.Line(ctx, "merge-base", defaultBranch(ctx, o.History.Repo), start); err == nil {
		start = branchStart
	}

	wider, err := readRange(ctx, o.History, start+".."+o.Tip, FromRecentCommits)
	if err != nil {
		return false
	}
	_, tipName, _ := strings.Cut(o.Name, "..")
	wider.Name = shortRevision(start) + ".." + tipName

	o.Range, o.own = wider, own
	return true
}

// widenIfSuspect widens the range if the failures point to an earlier commit.
func (o *Opened) widenIfSuspect(ctx context.Context, failures []cilog.Failure) error {
	wider := *o
	if len(failures) == 0 || !wider.Widen(ctx, recentCommits) {
		return nil
	}

	commits, err := wider.Commits(ctx)
	if err != nil {
		return err
	}
	input, err := rank.Load(ctx, o.History.Repo, commits, o.paths, failures)
	if err != nil {
		return err
	}

	factors := make([]float64, len(commits))
	for i, commit := range commits {
		factors[i] = wider.priorOf(commit.SHA)
	}
	for _, odds := range rank.Weigh(input).ByFailure {
		for i, share := range sharesOf(odds, factors) {
			if factors[i] == earlierFactor && odds.Tied[i] && share >= leastEarlierShare {
				*o = wider
			}
		}
	}
	return nil
}

// priorOf returns the factor for a commit's share that its place in the range gives it.
func (o *Opened) priorOf(sha string) float64 {
	if o.own == nil || slices.ContainsFunc(o.own, func(commit git.Commit) bool { return commit.SHA == sha }) {
		return 1
	}
	return earlierFactor
}
