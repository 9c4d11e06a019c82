package bisect

import (
	"context"
	"slices"
)

// A verdict needs so many runs that agree, on a commit and on each of its parents. A test that fails by the toss
// of a coin gets through the repeats once in 16 times, and through the second number once in 256.
const (
	agreeingRuns        = 3
	agreeingRunsErratic = 5
)

// A search finds the verdict on one failure. It uses the runs that were made for others.
type search struct {
	*graph
	runner  *runner
	target  target
	chances []float64
}

func (s search) verdict(ctx context.Context) (Finding, error) {
	for {
		next := s.step()
		if next.commit == none {
			return next.finding, nil
		}
		if _, err := s.runner.run(ctx, s.version(next.commit), next.purpose, &s.target); err != nil {
			return Finding{}, err
		}
	}
}

func (s search) version(commit int) version { return version{commit: s.ids[commit]} }

// A step is a commit to run and the purpose of that, or else, with commit none, the finding that ends a search.
type step struct {
	commit  int
	purpose Purpose
	finding Finding
}

func endWith(finding Finding) step { return step{commit: none, finding: finding} }

// step decides from all the runs so far what comes next.
func (s search) step() step {
	outcomes := make([]outcome, len(s.ids))
	for commit := range s.ids {
		outcomes[commit], _ = s.runner.outcome(s.target, s.version(commit))
	}
	if finding, found := s.withoutSearch(outcomes); found {
		return endWith(finding)
	}

	s.discountOldBranches(outcomes)
	failing, candidates := s.candidates(outcomes)
	if commit := s.next(candidates, outcomes, s.chances); commit != none {
		return step{commit: commit, purpose: Search}
	}
	if len(candidates) > 1 {
		return endWith(s.undecided(candidates, outcomes))
	}

	// A program that is missing at both ends of the range shows nothing about the tests.
	lacksProgram := s.target.unrecognised != nil && s.target.unrecognised.lacksProgram()
	if lacksProgram && s.isBoundary(failing) {
		return endWith(s.neverStarted(failing))
	}

	return s.confirm(failing, outcomes)
}

// confirm returns the verdict on the one commit that is left, or the next of the runs that rule out chance.
func (s search) confirm(failing int, outcomes []outcome) step {
	// A failure that is older than the range is shown where the range starts.
	toRepeat := append([]int{failing}, s.parents[failing]...)
	if s.isBoundary(failing) && s.fork != none {
		toRepeat = []int{s.fork}
	}

	needed := agreeingRuns
	if s.isErratic(outcomes) {
		needed = agreeingRunsErratic
	}

	// The runs on one commit follow each other, or a test that fails every other time would fit the verdict.
	for _, commit := range toRepeat {
		_, conclusive := s.runner.outcome(s.target, s.version(commit))
		inconclusive := len(s.runner.byVersion[s.ids[commit]]) - conclusive
		seldomRuns := conclusive < needed && inconclusive >= needed

		switch {
		case outcomes[commit] == untestable || seldomRuns:
			outcomes[commit] = untestable
			return endWith(s.undecided(toRepeat, outcomes))
		case conclusive < needed:
			return step{commit: commit, purpose: Confirm}
		}
	}
	return endWith(s.confirmed(failing, toRepeat[0], needed))
}

// withoutSearch returns the verdict on a failure that no commit can be guilty of.
func (s search) withoutSearch(outcomes []outcome) (Finding, bool) {
	if commit := slices.Index(outcomes, varies); commit >= 0 {
		return s.finding(Flaky, "both failed and passed on %.7s", s.ids[commit]), true
	}

	switch outcomes[tip] {
	case passes:
		_, conclusive := s.runner.outcome(s.target, s.version(tip))
		return s.finding(NotReproduced, "did not fail in %s on %.7s", countRuns(conclusive), s.ids[tip]), true
	case untestable:
		return s.finding(Undecided, "another failure may keep it from running on %.7s", s.ids[tip]), true
	}
	return Finding{}, false
}
