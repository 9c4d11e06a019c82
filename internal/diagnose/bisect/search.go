package bisect

import (
	"context"
	"errors"
	"slices"
)

// maxSkipped bounds the commits that one search finds it cannot test.
const maxSkipped = 12

// errVaries ends a search in which the same files have both failed and passed.
var errVaries = errors.New("the test is flaky")

// A search finds the verdict on one failure. It uses the runs that were made for others.
type search struct {
	*graph
	runner  *runner
	target  target
	chances []float64
	// spareRuns is how many more failing runs than usual a verdict takes.
	spareRuns int

	// findTest returns what a commit changed of the failing test, or nil.
	findTest func(ctx context.Context, commit int) (*carriedTest, error)
	carried  *carriedTest
	// tested has the version that stands for each commit to which the test has been carried.
	tested map[int]version
}

func (g *graph) version(commit int) version {
	v := version{commit: g.ids[commit], id: g.ids[commit], label: g.name(commit)}
	if g.isUncommitted(commit) {
		v.label = "changes"
	}
	return v
}

// lacksTest is true of the commits to which the test is carried.
func (s *search) lacksTest(commit int) bool {
	return s.carried != nil && !s.reaches[commit][s.carried.origin]
}

// version has no id for a commit to which the test has yet to be carried.
func (s *search) version(commit int) version {
	if s.lacksTest(commit) {
		return s.tested[commit]
	}
	return s.graph.version(commit)
}

func (s *search) carry(test *carriedTest) {
	s.carried = test
	s.tested = map[int]version{}
}

func (s *search) outcome(commit int) outcome {
	v := s.version(commit)
	found, _ := s.runner.outcome(s.target, v)

	isCarried := s.lacksTest(commit) && v != s.graph.version(commit)
	if isCarried && found == untestable && s.carried.failsToBuildIn(s.runner.lastRun(v)) {
		return absent
	}
	return found
}

// try finds the outcome on a commit.
func (s *search) try(ctx context.Context, commit int) error {
	ways := []func(context.Context, version) (version, error){nil}
	if _, isKnown := s.tested[commit]; s.lacksTest(commit) && !isKnown {
		ways = []func(context.Context, version) (version, error){s.carried.asFiles, s.carried.asPatch}
	}

	for _, carryTo := range ways {
		if carryTo != nil {
			v, err := carryTo(ctx, s.graph.version(commit))
			if err != nil {
				return err
			}
			s.tested[commit] = v
		}

		found, err := s.runner.try(ctx, s.target, s.version(commit), Search)
		if found == varies {
			return errVaries
		}
		if err != nil || s.outcome(commit) != absent {
			return err
		}
	}
	return nil
}

// An edge is where a search ends.
type edge struct {
	// failing is the earliest commit that is known to fail. If it is before the range, it is where the range starts.
	failing int
	// candidates may be guilty. There are several only if some cannot be tested.
	candidates []int
	isErratic  bool
}

// findEdge searches, and takes a commit on which the test fails in another way for failing or for passing, as told.
func (s *search) findEdge(ctx context.Context, otherFailure outcome) (edge, error) {
	for {
		outcomes := make([]outcome, len(s.ids))
		skipped := 0
		for commit := range outcomes {
			switch outcomes[commit] = s.outcome(commit); outcomes[commit] {
			case varies:
				return edge{}, errVaries
			case untestable:
				skipped++
			case absent:
				outcomes[commit] = passes
			case differs:
				outcomes[commit] = otherFailure
			}
		}

		s.discountOldBranches(outcomes)
		var found edge
		found.failing, found.candidates = s.candidates(outcomes)
		found.isErratic = s.isErratic(outcomes)

		next := s.next(found.candidates, outcomes, s.chances)
		if len(found.candidates) == 1 {
			if s.isBoundary(found.failing) && s.fork != none {
				found.failing = s.fork
			}
			next = s.nextAround(found.failing)
		} else if skipped >= maxSkipped {
			next = none
		}
		if next == none {
			return found, nil
		}
		if err := s.try(ctx, next); err != nil {
			return edge{}, err
		}
	}
}

// nextAround returns the commit or one of its parents, if that has yet to be run.
func (s *search) nextAround(commit int) int {
	for _, parent := range s.parents[commit] {
		// A test that came with the code that it needs cannot pass without that. The parent then counts as it is.
		cannotPass := s.outcome(parent) == absent || s.outcome(parent) == differs
		if cannotPass && s.lacksTest(parent) && !s.lacksTest(commit) && s.mayBringCode(commit) {
			s.tested[parent] = s.graph.version(parent)
		}
	}

	for _, around := range append([]int{commit}, s.parents[commit]...) {
		if s.outcome(around) == notRun {
			return around
		}
	}
	return none
}

func (s *search) mayBringCode(commit int) bool {
	return commit != s.carried.origin || s.carried.cameWithCode
}

// isGuilty reports whether an edge is one commit of the range that fails, and whose parents all pass.
func (s *search) isGuilty(e edge) bool {
	doesNotPass := func(parent int) bool { return s.outcome(parent) != passes }
	return len(e.candidates) == 1 && !s.isBoundary(e.failing) && !slices.ContainsFunc(s.parents[e.failing], doesNotPass)
}

// isOlder reports whether an edge is the same failure at the start of the range.
func (s *search) isOlder(e edge) bool {
	return len(e.candidates) == 1 && s.isBoundary(e.failing) && s.outcome(e.failing) == fails
}

// locate prefers the commit on which this very failure begins, and then one on which the test begins to fail at all.
func (s *search) locate(ctx context.Context) (edge, error) {
	// The order saves runs: a test that is carried back tends to fail in other ways on code that was not made for it.
	order := []outcome{fails, passes}
	if s.carried != nil {
		slices.Reverse(order)
	}

	edges := map[outcome]edge{}
	for _, otherFailure := range order {
		found, err := s.findEdge(ctx, otherFailure)
		isExact := s.isOlder(found) || (s.isGuilty(found) && s.outcome(found.failing) == fails)
		if err != nil || isExact || len(found.candidates) > 1 {
			return found, err
		}
		edges[otherFailure] = found
	}

	if s.isGuilty(edges[fails]) {
		return edges[fails], nil
	}
	return edges[passes], nil
}

// locateWithTest is locate, but a commit that wrote or changed the test is blamed only once the test has been
// tried on the commits before it.
func (s *search) locateWithTest(ctx context.Context) (edge, error) {
	tried := map[int]bool{}
	for {
		found, err := s.locate(ctx)
		if err != nil {
			return edge{}, err
		}
		if s.carried != nil {
			tried[s.carried.origin] = true
		}

		switch {
		case s.carried != nil && !s.isGuilty(found) && s.mayBlameOrigin(found):
			s.carry(nil)
			continue
		case !s.isGuilty(found) || tried[found.failing] || s.lacksTest(found.failing):
			return found, nil
		}

		test, err := s.findTest(ctx, found.failing)
		if test == nil || err != nil {
			return found, err
		}
		s.carry(test)
		if err := s.try(ctx, s.parents[found.failing][0]); err != nil {
			return edge{}, err
		}
	}
}

// mayBlameOrigin is for a carried test that has passed nowhere. The commit that it came with is to blame if that
// rewrote an older test, or if it changed code and the failure was not exactly the same before.
func (s *search) mayBlameOrigin(found edge) bool {
	switch {
	case len(found.candidates) > 1 && s.lacksTest(found.failing):
		return false
	case !s.carried.isNew:
		return true
	case s.isOlder(found) && s.target.unrecognised == nil:
		isUnchanged := s.target.Message != "" && s.messageOn(found.failing) == s.target.Message
		return s.carried.cameWithCode && !isUnchanged
	}
	return s.carried.cameWithCode
}
