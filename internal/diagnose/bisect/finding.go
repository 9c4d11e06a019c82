package bisect

import (
	"fmt"
	"slices"
	"strings"
)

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

// neverStarted is the verdict on a command that lacks a program on the last commit, and on one before the range too.
func (s search) neverStarted(boundary int) Finding {
	const reason = "a program cannot be started on %.7s or on %.7s, so the tests may never have run"
	return s.withAdviceOnFiles(s.finding(Undecided, reason, s.ids[tip], s.ids[boundary]))
}

// withAdviceOnFiles adds a hint if the temporary worktree may be why the command fails on every commit.
func (s search) withAdviceOnFiles(finding Finding) Finding {
	mayLackFiles := s.target.unrecognised != nil || isBlocker(s.target.Failure)
	if mayLackFiles && !s.runner.InPlace {
		const advice = "if it needs files that git does not track, give --setup or --in-place"
		finding.Reasons = append(finding.Reasons, advice)
	}
	return finding
}

// confirmed words a verdict that so many runs agree on. For a failure that is older than the range,
// repeated is the commit on which they were made.
func (s search) confirmed(failing, repeated, runs int) Finding {
	if s.isBoundary(failing) {
		const reason = "fails in %s on %.7s, where the range starts"
		finding := s.finding(BeforeRange, reason, countRuns(runs), s.ids[repeated])
		return s.withAdviceOnFiles(finding)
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
