package bisect

import (
	"fmt"
	"slices"
	"strings"
)

func (s *search) finding(verdict Verdict, reason string, args ...any) Finding {
	finding := Finding{Failure: s.target.Failure, Verdict: verdict, Changes: []Change{}}
	finding.add(reason, args...)
	return finding
}

func (f *Finding) add(reason string, args ...any) {
	f.Reasons = append(f.Reasons, fmt.Sprintf(reason, args...))
}

func (s *search) guilty(commit, runs int) Finding {
	parents := s.names(s.parents[commit])
	others := "and passes in as many on its parent " + parents
	switch count := len(s.parents[commit]); {
	case count == 0:
		others = "which has no parent"
	case count > 1:
		others = "and passes in as many on each of its parents " + parents
	}

	finding := s.finding(Commit, "fails in %s on %s, %s", countRuns(runs), s.name(commit), others)
	finding.SHA = s.ids[commit]
	if s.isUncommitted(commit) {
		const reason = "fails in %s with the uncommitted changes, and passes in as many on %s"
		finding = s.finding(Uncommitted, reason, countRuns(runs), parents)
	}

	if s.lacksTest(commit) {
		finding.add("the test was carried back from %s", s.name(s.carried.origin))
	}
	for _, parent := range s.parents[commit] {
		if s.lacksTest(parent) && s.version(parent) == s.graph.version(parent) {
			finding.add("%s lacks code that the test needs, so there the command ran without the test", s.name(parent))
		}
	}
	if s.outcome(commit) == differs {
		finding.add("it fails there in another way than now: %s", s.messageOn(commit))
	}
	// The message of a hang says all there is to say.
	if unnamed := s.target.unrecognised; unnamed != nil && !unnamed.timedOut {
		finding.add("the output was not recognised, so the exit code decided")
	}
	return finding
}

func (s *search) older(start, runs int) Finding {
	finding := s.finding(BeforeRange, "fails in %s on %s, where the range starts", countRuns(runs), s.name(start))
	if s.carried != nil {
		finding.add("the test was carried back from %s; if it is right, start the range earlier", s.name(s.carried.origin))
	}
	return finding
}

func (s *search) undecided(found edge) Finding {
	var finding Finding
	around := slices.Concat(found.candidates, s.parents[found.failing], []int{found.failing})
	with := func(wanted outcome) []int {
		matching := slices.DeleteFunc(slices.Clone(around), func(commit int) bool { return s.outcome(commit) != wanted })
		return slices.Compact(slices.Sorted(slices.Values(matching)))
	}

	switch skipped, otherwise, lacking := with(untestable), with(differs), with(absent); {
	case len(skipped) > 0:
		finding = s.finding(Undecided, "cannot be tested on %s", s.names(skipped))
		last := s.runner.lastRun(s.version(skipped[0]))
		finding.add("%s is %s", s.name(skipped[0]), s.target.summaryOf(last, s.runner.all))
		finding.add("give a command that runs only this test, or a --setup that repairs those commits")
	case len(otherwise) > 0:
		finding = s.finding(Undecided, "fails on %s too, but in another way: %s", s.name(otherwise[0]), s.messageOn(otherwise[0]))
		finding.add("start the range at a commit on which the test passes, or give a --setup for what older commits lack")
	case len(lacking) > 0:
		finding = s.finding(Undecided, "the test, from %s, does not build on %s", s.name(s.carried.origin), s.names(lacking))
		finding.add("write it so that it builds on older commits, in a file of its own")
	default:
		finding = s.finding(Undecided, "fails on a branch from before the range; start the range earlier")
	}

	finding.Candidates = s.idsOf(found.candidates)
	if len(found.candidates) == 1 || slices.ContainsFunc(found.candidates, s.isBoundary) {
		finding.add("the cause may also be older")
	}
	if s.isUncommitted(found.failing) {
		finding.add("the cause may be in the uncommitted changes")
	}
	return finding
}

// notInWorkspace is the verdict on a failure that only the user's own checkout shows.
func (s *search) notInWorkspace() Finding {
	mismatch := strings.Replace(s.target.mismatch, "skipped", "is skipped", 1)
	finding := s.finding(Undecided, "fails in the checkout, but a copy of it %s", mismatch)
	finding.add("give --in-place, or a --setup that adds or builds what the copy lacks")
	return finding
}

func (s *search) messageOn(commit int) string {
	return s.target.messageIn(s.runner.lastRun(s.version(commit)))
}

// idsOf leaves out what is no commit of the range.
func (g *graph) idsOf(commits []int) (ids []string) {
	for _, commit := range commits {
		if !g.isBoundary(commit) && !g.isUncommitted(commit) {
			ids = append(ids, g.ids[commit])
		}
	}
	return ids
}

func (g *graph) names(commits []int) string {
	var names []string
	for _, commit := range commits {
		names = append(names, g.name(commit))
	}
	return listOf(names)
}

func listOf(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func countRuns(count int) string {
	if count == 1 {
		return "1 run"
	}
	return fmt.Sprint(count, " runs")
}
