package bisect

import (
	"fmt"
	"math"
	"slices"

	"provenance/internal/git"
)

// A graph is the commits of a range, and after them its boundary: the parents that lie outside it.
// A commit is known by its index.
type graph struct {
	ids []string
	// inRange counts the commits that are not on the boundary.
	inRange int
	parents [][]int
	// reaches[a][b] is true if b is a or an ancestor of a.
	reaches [][]bool
	// fork is the commit of the boundary at which the range leaves its base, or none.
	fork int
	// hasUncommitted is true if the last commit stands for the checkout's uncommitted changes.
	hasUncommitted bool
}

// Indexes with a meaning of their own.
const (
	tip  = 0 // the last commit of the range
	none = -1
)

// newGraph takes the commits with the last one first.
func newGraph(commits []git.Commit, fork string) *graph {
	g := &graph{inRange: len(commits)}
	indexes := map[string]int{}
	indexOf := func(id string) int {
		if _, known := indexes[id]; !known {
			indexes[id] = len(g.ids)
			g.ids = append(g.ids, id)
			g.parents = append(g.parents, nil)
		}
		return indexes[id]
	}

	for _, commit := range commits {
		indexOf(commit.SHA)
	}
	for i, commit := range commits {
		for _, parent := range commit.Parents {
			index := indexOf(parent)
			g.parents[i] = append(g.parents[i], index)
		}
	}
	g.fork = slices.Index(g.ids, fork)

	g.reaches = make([][]bool, len(g.ids))
	g.findAncestors(tip)
	return g
}

// findAncestors fills in reaches for a commit and all its ancestors, and returns the commit's own row.
func (g *graph) findAncestors(commit int) []bool {
	if g.reaches[commit] == nil {
		g.reaches[commit] = make([]bool, len(g.ids))
		g.reaches[commit][commit] = true
		for _, parent := range g.parents[commit] {
			include(g.reaches[commit], g.findAncestors(parent))
		}
	}
	return g.reaches[commit]
}

func include(set, more []bool) {
	for i, isMember := range more {
		set[i] = set[i] || isMember
	}
}

func (g *graph) isBoundary(commit int) bool { return commit >= g.inRange }

func (g *graph) isUncommitted(commit int) bool { return g.hasUncommitted && commit == tip }

// name is for sentences.
func (g *graph) name(commit int) string {
	if g.isUncommitted(commit) {
		return "the uncommitted changes"
	}
	return fmt.Sprintf("%.7s", g.ids[commit])
}

// chances returns how likely each commit is to be guilty, from triage's scores.
func (g *graph) chances(score func(sha string) float64) []float64 {
	// The shares add up to 1.
	const (
		byScore = 0.87
		even    = 0.1  // bounds what a wrong lead can cost, whatever the scores are
		outside = 0.03 // for a failure that is older than the range
	)

	// It starts above zero, since all the scores may be zero.
	total := math.SmallestNonzeroFloat64
	for _, id := range g.ids[:g.inRange] {
		total += score(id)
	}

	chances := make([]float64, len(g.ids))
	for i, id := range g.ids {
		if g.isBoundary(i) {
			chances[i] = outside / float64(len(g.ids)-g.inRange)
		} else {
			chances[i] = byScore*score(id)/total + even/float64(g.inRange)
		}
	}
	return chances
}

// cleared returns the commits that a passing ancestor of top has in its history.
func (g *graph) cleared(top int, outcomes []outcome) []bool {
	cleared := make([]bool, len(g.ids))
	for commit, found := range outcomes {
		if found == passes && g.reaches[top][commit] {
			include(cleared, g.reaches[commit])
		}
	}
	return cleared
}

// candidates returns the earliest commit that is known to fail, and the commits that may be guilty: it and those of
// its ancestors that are not cleared. If a test was broken, fixed and broken again, they are for the later time.
func (g *graph) candidates(outcomes []outcome) (failing int, candidates []int) {
	failing = tip
	cleared := g.cleared(tip, outcomes)
	isFailing := func(commit int) bool { return commit != failing && outcomes[commit] == fails }

	for {
		candidates = nil
		for commit, isAncestor := range g.reaches[failing] {
			if isAncestor && !cleared[commit] {
				candidates = append(candidates, commit)
			}
		}

		if i := slices.IndexFunc(candidates, isFailing); i >= 0 {
			failing = candidates[i]
			continue
		}

		// A parent that fails though it was cleared has been fixed on another branch only.
		i := slices.IndexFunc(g.parents[failing], isFailing)
		if i < 0 {
			return failing, candidates
		}
		failing = g.parents[failing][i]
		cleared = g.cleared(failing, outcomes)
	}
}

// next returns the candidate whose run would tell most, or none if all have been run. That is the one whose
// history holds nearest to half of the chances: with even chances, the commit that git bisect takes.
func (g *graph) next(candidates []int, outcomes []outcome, chances []float64) int {
	best := none
	bestWorth := -1.0

	for _, commit := range candidates {
		if outcomes[commit] != notRun {
			continue
		}

		var ifFails, ifPasses float64
		testable := 1.0
		for _, other := range candidates {
			if g.reaches[commit][other] {
				ifFails += chances[other]
			} else {
				ifPasses += chances[other]
			}

			// A broken build tends to stay broken for some commits.
			if outcomes[other] == untestable {
				distance := math.Abs(float64(commit - other))
				testable *= 1 - math.Pow(0.5, distance)
			}
		}

		if worth := testable * min(ifFails, ifPasses); worth > bestWorth {
			best = commit
			bestWorth = worth
		}
	}
	return best
}

// isErratic reports whether a commit fails though a later one passes, which chance explains as well as a fix does.
func (g *graph) isErratic(outcomes []outcome) bool {
	for commit, isCleared := range g.cleared(tip, outcomes) {
		if isCleared && outcomes[commit] == fails {
			return true
		}
	}
	return false
}

// discountOldBranches makes untestable the failures that a side branch has from before a fork that passes.
// They were fixed since, and say nothing of the failure at the end of the range.
func (g *graph) discountOldBranches(outcomes []outcome) {
	forkPasses := g.fork != none && outcomes[g.fork] == passes
	boundaryFails := slices.Contains(outcomes[g.inRange:], fails)
	if !forkPasses || !boundaryFails {
		return
	}

	for commit, found := range outcomes {
		if found == fails && !g.reaches[commit][g.fork] {
			outcomes[commit] = untestable
		}
	}
}
