package bisect

import (
	"context"
	"errors"
	"slices"
)

// A search ends at some commit even if a test fails at random, so only the runs after it are evidence: those that
// repeat an earlier one, and must agree with it. Whatever its rate, such a test gets through three repeated failures
// and four repeated passes in at most (3/7)^3 * (4/7)^4 of all cases, which is 0.84%.
const (
	repeatedFailures = 3
	repeatedPasses   = 4
)

// A verdict takes so many runs on a commit and on each of its parents.
const (
	agreeingRuns        = 3
	agreeingRunsErratic = 5
)

// A narrower adds its changes to the finding on a guilty commit, and returns how many passes it has repeated.
type narrower func(ctx context.Context, s *search, guilty int, finding *Finding) (repeated int, err error)

// verdict also returns the commit that it rests on, if there is one.
func (s *search) verdict(ctx context.Context, narrow narrower) (Finding, int, error) {
	if finding, found := s.withoutSearch(); found {
		return finding, none, nil
	}

	finding, commit, err := s.prove(ctx, narrow)
	if errors.Is(err, errVaries) {
		finding, err = s.compareRates(ctx)
		return finding, none, err
	}
	return finding, commit, err
}

// withoutSearch returns the verdict on a failure that no commit can be guilty of.
func (s *search) withoutSearch() (Finding, bool) {
	first, where := checkout, "in the checkout"
	if len(s.runner.byVersion[checkout.id]) == 0 {
		first, where = s.version(tip), "on "+s.name(tip)
	}

	switch found, runs := s.runner.outcome(s.target, first); {
	case s.target.mismatch != "":
		return s.notInWorkspace(), true
	case found == passes && s.outcome(tip) <= passes:
		return s.finding(NotReproduced, "did not fail in %s %s", countRuns(runs), where), true
	case found == untestable:
		return s.finding(Undecided, "another failure may keep it from running %s; give a command that runs it alone", where), true
	}
	return Finding{}, false
}

// variesOn names the files on which the test has both failed and passed, or returns "".
func (s *search) variesOn() string {
	both := slices.Concat(s.runner.byVersion[checkout.id], s.runner.byVersion[s.ids[tip]])
	if found, _ := s.target.outcomeOf(both, s.runner.all); found == varies && s.target.mismatch == "" {
		return s.name(tip)
	}

	for commit := range s.ids {
		if s.outcome(commit) == varies {
			return s.name(commit)
		}
	}
	return ""
}

func (s *search) prove(ctx context.Context, narrow narrower) (Finding, int, error) {
	if s.variesOn() != "" {
		return Finding{}, none, errVaries
	}
	found, err := s.locateWithTest(ctx)
	if err != nil {
		return Finding{}, none, err
	}

	runs := agreeingRuns
	if found.isErratic {
		runs = agreeingRunsErratic
	}

	var finding Finding
	switch {
	case s.isOlder(found):
		finding = s.older(found.failing, runs)
		err = s.repeat(ctx, found.failing, runs)
	case s.isGuilty(found):
		s.runner.note("most likely " + s.name(found.failing) + "; the next runs check that")
		finding = s.guilty(found.failing, runs)
		err = s.confirm(ctx, found.failing, runs, func() (int, error) { return narrow(ctx, s, found.failing, &finding) })
	default:
		return s.undecided(found), none, nil
	}

	if seldom, isSeldom := errors.AsType[seldomRuns](err); isSeldom {
		finding = s.finding(Undecided, "cannot be tested again on %s, which would rule out chance", s.name(int(seldom)))
		finding.Candidates = s.idsOf([]int{found.failing})
		return finding, none, nil
	}
	return finding, found.failing, err
}

// confirm rules out chance. The runs on one commit follow each other, or a test that fails every other time would pass.
func (s *search) confirm(ctx context.Context, guilty, runs int, narrow func() (repeated int, err error)) error {
	// The run in the workspace has repeated the one in the checkout.
	_, inCheckout := s.runner.outcome(s.target, checkout)
	failures := 1 + repeatedFailures + s.spareRuns - min(inCheckout, 1)
	if guilty != tip {
		_, onTip := s.runner.outcome(s.target, s.version(tip))
		failures -= max(onTip-1, 0)
	}
	if err := s.repeat(ctx, guilty, max(runs, failures)); err != nil {
		return err
	}

	parents := s.parents[guilty]
	if len(parents) == 0 {
		return s.repeat(ctx, guilty, failures+repeatedPasses)
	}
	for _, parent := range parents {
		if err := s.repeat(ctx, parent, runs); err != nil {
			return err
		}
	}

	repeated, err := narrow()
	if err != nil {
		return err
	}
	repeated += (runs - 1) * (len(parents) - 1)
	return s.repeat(ctx, parents[0], 1+repeatedPasses-repeated)
}

// seldomRuns is a commit on which the test has run, but mostly does not.
type seldomRuns int

func (seldomRuns) Error() string { return "the test seldom runs" }

func (s *search) repeat(ctx context.Context, commit, runs int) error {
	switch found, err := s.runner.repeat(ctx, s.target, s.version(commit), runs); found {
	case varies:
		return errVaries
	case untestable:
		return seldomRuns(commit)
	default:
		return err
	}
}
