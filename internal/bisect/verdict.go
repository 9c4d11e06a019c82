package bisect

import (
	"context"
	"fmt"
	"slices"
	"strings"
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
		finding, commit, purpose := s.step()
		if commit == none {
			return finding, nil
		}
		if _, err := s.runner.run(ctx, s.version(commit), purpose, &s.target); err != nil {
			return Finding{}, err
		}
	}
}

func (s search) version(commit int) version { return version{commit: s.ids[commit]} }

// step returns either the verdict, or the commit to run next.
func (s search) step() (Finding, int, Purpose) {
	outcomes := make([]outcome, len(s.ids))
	for commit := range s.ids {
		outcomes[commit], _ = s.runner.outcome(s.target, s.version(commit))
	}
	if finding, found := s.withoutSearch(outcomes); found {
		return finding, none, ""
	}

	s.discountOldBranches(outcomes)
	failing, candidates := s.candidates(outcomes)
	if commit := s.next(candidates, outcomes, s.chances); commit != none {
		return Finding{}, commit, Search
	}
	if len(candidates) > 1 {
		return s.undecided(candidates, outcomes), none, ""
	}

	return s.confirm(failing, outcomes)
}

// confirm returns the verdict on the one commit that is left, or the next of the runs that rule out chance.
func (s search) confirm(failing int, outcomes []outcome) (Finding, int, Purpose) {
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
			return s.undecided(toRepeat, outcomes), none, ""
		case conclusive < needed:
			return Finding{}, commit, Confirm
		}
	}
	return s.confirmed(failing, toRepeat[0], needed), none, ""
}

// withoutSearch returns the verdict on a failure that no commit can be guilty of.
func (s search) withoutSearch(outcomes []outcome) (Finding, bool) {
	if commit := slices.Index(outcomes, varies); commit >= 0 {
		return s.finding(Flaky, "both failed and passed on %.7s", s.ids[commit]), true
	}

	switch outcomes[0] {
	case passes:
		_, conclusive := s.runner.outcome(s.target, s.version(0))
		return s.finding(NotReproduced, "did not fail in %s on %.7s", countRuns(conclusive), s.ids[0]), true
	case untestable:
		return s.finding(Undecided, "another failure may keep it from running on %.7s", s.ids[0]), true
	}
	return Finding{}, false
}

func (s search) finding(verdict Verdict, reason string, args ...any) Finding {
	return Finding{
		Failure: s.target.Failure,
		Verdict: verdict,
		Reasons: []string{fmt.Sprintf(reason, args...)},
		Changes: []Change{},
	}
}

func (s search) undecided(candidates []int, outcomes []outcome) Finding {
	var ids, skipped []string
	for _, commit := range candidates {
		if !s.isBoundary(commit) {
			ids = append(ids, s.ids[commit])
		}
		if outcomes[commit] == untestable {
			skipped = append(skipped, s.ids[commit])
		}
	}

	finding := s.finding(Undecided, "cannot be tested on %s", shortIDs(skipped))
	finding.Candidates = ids
	if slices.ContainsFunc(candidates, s.isBoundary) {
		finding.Reasons = append(finding.Reasons, "may also be older than the range")
	}
	return finding
}

func (s search) confirmed(failing, repeated, runs int) Finding {
	if s.isBoundary(failing) {
		const reason = "fails in %s on %.7s, where the range starts"
		finding := s.finding(BeforeRange, reason, countRuns(runs), s.ids[repeated])

		mayLackFiles := s.target.unrecognised != nil || isBlocker(s.target.Failure)
		if mayLackFiles && !s.runner.InPlace {
			const advice = "if it needs files that git does not track, give --setup or --in-place"
			finding.Reasons = append(finding.Reasons, advice)
		}
		return finding
	}

	var parents []string
	for _, parent := range s.parents[failing] {
		parents = append(parents, s.ids[parent])
	}
	others := "which has no parent"
	switch {
	case len(parents) == 1:
		others = "and passes in as many on its parent " + shortIDs(parents)
	case len(parents) > 1:
		others = "and passes in as many on each of its parents " + shortIDs(parents)
	}

	finding := s.finding(Commit, "fails in %s on %.7s, %s", countRuns(runs), s.ids[failing], others)
	finding.SHA = s.ids[failing]
	// The message of a hang says all there is to say.
	if unnamed := s.target.unrecognised; unnamed != nil && !unnamed.timedOut {
		finding.Reasons = append(finding.Reasons, "the output was not recognised, so the exit code decided")
	}
	return finding
}

func countRuns(count int) string {
	if count == 1 {
		return "1 run"
	}
	return fmt.Sprint(count, " runs")
}

func shortIDs(ids []string) string {
	const most = 8

	var names []string
	for _, id := range ids[:min(len(ids), most)] {
		names = append(names, id[:7])
	}
	if len(ids) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(ids)-most)
	}
	return strings.Join(names, ", ")
}
