package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// The limits on comparing rates, for one test.
const (
	maxRateRuns = 150
	maxRateTime = 15 * time.Minute
)

const (
	// certainty is the chance that a commit must have to be named.
	certainty = 0.999
	// rateFailures is how many failures give a fair idea of the rate. Until then, every other run is spent on that.
	rateFailures = 8
)

// A tally counts the runs on a commit.
type tally struct{ failed, passed int }

// compareRates looks for the commit that made a test flaky: from it on the test fails at some rate, and before it never.
func (s *search) compareRates(ctx context.Context) (Finding, error) {
	finding := s.finding(Flaky, "both failed and passed on %s", cmp.Or(s.variesOn(), "the same files"))
	deadline := time.Now().Add(maxRateTime)

	for runs := 0; ; runs++ {
		tallies, outcomes := s.tallies()
		chances := s.chancesGiven(tallies)
		best := slices.Index(chances, slices.Max(chances))

		var candidates []int
		for commit, chance := range chances {
			if chance > 0 {
				candidates = append(candidates, commit)
			}
		}
		isOlder := !slices.ContainsFunc(candidates, func(commit int) bool { return !s.isBoundary(commit) })
		if isOlder {
			finding.add("also fails before the range")
			return finding, nil
		}
		if chances[best] >= certainty && len(s.parents[best]) == 0 {
			return finding, nil
		}
		if chances[best] >= certainty {
			return s.madeFlaky(best, tallies), nil
		}

		next := s.next(candidates, outcomes, chances)
		if since := s.sum(tallies, candidates[0], true); since.failed < rateFailures && runs%2 == 1 {
			next = candidates[0]
		}
		if next == none || runs == maxRateRuns || time.Now().After(deadline) {
			candidates = slices.DeleteFunc(candidates, func(commit int) bool { return chances[commit] < 0.05 })
			slices.SortStableFunc(candidates, func(a, b int) int { return cmp.Compare(chances[b], chances[a]) })
			finding.Candidates = s.idsOf(candidates)
			finding.add("%s more did not show whether a commit made it so; the likeliest: %s", countRuns(runs), s.names(candidates))
			return finding, nil
		}

		s.runner.note(fmt.Sprintf("flaky; comparing rates takes up to %d runs", maxRateRuns))
		if err := s.sample(ctx, next); err != nil {
			return Finding{}, err
		}
	}
}

// sample runs a commit once more.
func (s *search) sample(ctx context.Context, commit int) (err error) {
	if s.outcome(commit) != notRun {
		_, err = s.runner.run(ctx, s.version(commit), Search, &s.target)
	} else if err = s.try(ctx, commit); errors.Is(err, errVaries) {
		return nil
	}
	return err
}

// tallies also returns an outcome for each commit, which is notRun if it is worth running again.
func (s *search) tallies() ([]tally, []outcome) {
	tallies := make([]tally, len(s.ids))
	outcomes := make([]outcome, len(s.ids))

	for commit := range s.ids {
		runs := s.runner.byVersion[s.version(commit).id]
		if commit == tip {
			runs = slices.Concat(runs, s.runner.byVersion[checkout.id])
		}
		for _, done := range runs {
			if found := s.target.outcomeIn(done, s.runner.all); found == passes {
				tallies[commit].passed++
			} else if found > passes {
				tallies[commit].failed++
			}
		}

		if tallies[commit] == (tally{}) && s.outcome(commit) != notRun {
			outcomes[commit] = untestable
		}
	}
	return tallies, outcomes
}

// sum adds up the runs on the commits that have a commit in their history, or on those that do not.
func (g *graph) sum(tallies []tally, commit int, since bool) (sum tally) {
	for other, runs := range tallies {
		if g.reaches[other][commit] == since {
			sum.failed += runs.failed
			sum.passed += runs.passed
		}
	}
	return sum
}

// chancesGiven returns how likely it is of each commit that the failures begin there, with any rate as likely as another.
func (s *search) chancesGiven(tallies []tally) []float64 {
	logFactorial := func(n int) float64 {
		result, _ := math.Lgamma(float64(n + 1))
		return result
	}

	chances := make([]float64, len(s.ids))
	total := math.SmallestNonzeroFloat64
	for commit := range chances {
		if s.sum(tallies, commit, false).failed > 0 {
			continue
		}

		// Beforehand, it is as likely as not that the test was flaky all along.
		prior := s.chances[commit]
		if s.isBoundary(commit) {
			prior = 1 / float64(len(s.ids)-s.inRange)
		}

		// The first failure says nothing of the rate: without it there would be no bisection.
		since := s.sum(tallies, commit, true)
		since.failed = max(since.failed-1, 0)
		ways := logFactorial(since.failed+since.passed+1) - logFactorial(since.failed) - logFactorial(since.passed)
		chances[commit] = prior * math.Exp(-ways)
		total += chances[commit]
	}

	for commit := range chances {
		chances[commit] /= total
	}
	return chances
}

func (s *search) madeFlaky(commit int, tallies []tally) Finding {
	since := s.sum(tallies, commit, true)
	finding := s.finding(Flaky, "fails in %d of %s from %s on, and in none of %d before it",
		since.failed, countRuns(since.failed+since.passed), s.name(commit), s.sum(tallies, commit, false).passed)
	if !s.isUncommitted(commit) {
		finding.SHA = s.ids[commit]
	}
	return finding
}
