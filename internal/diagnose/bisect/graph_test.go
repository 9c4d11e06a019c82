package bisect

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"provenance/internal/git"
	"provenance/internal/testenv"
)

// line returns a history of commits named "0", "1" and so on, the last first.
func line(length int) []git.Commit {
	commits := make([]git.Commit, length)
	for i := range commits {
		commits[i] = git.Commit{SHA: fmt.Sprint(i), Parents: []string{fmt.Sprint(i + 1)}}
	}
	return commits
}

// play searches a history in which guilty and its descendants fail, and returns the candidates that are left.
func play(g *graph, chances []float64, guilty int, broken []int) (candidates []int, runs int) {
	outcomes := make([]outcome, len(g.ids))
	outcomes[0] = fails

	for ; ; runs++ {
		_, candidates = g.candidates(outcomes)
		switch commit := g.next(candidates, outcomes, chances); {
		case commit == none:
			return candidates, runs
		case slices.Contains(broken, commit):
			outcomes[commit] = untestable
		case g.reaches[commit][guilty]:
			outcomes[commit] = fails
		default:
			outcomes[commit] = passes
		}
	}
}

func TestTheGuiltyCommitIsNeverLost(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		commits := line(rapid.IntRange(1, 30).Draw(t, "length"))
		anyCommit := rapid.IntRange(0, len(commits)-1)
		// A merge takes the next commit for its second parent, and so makes a side branch of it.
		for _, i := range rapid.SliceOfDistinct(anyCommit, rapid.ID).Draw(t, "merges") {
			far := rapid.IntRange(i+2, len(commits)+1).Draw(t, "first parent")
			commits[i].Parents = append([]string{fmt.Sprint(far)}, commits[i].Parents...)
		}

		g := newGraph(commits, "")
		scores := rapid.SliceOfN(rapid.Float64Range(0, 1), len(commits), len(commits)).Draw(t, "scores")
		chances := g.chances(func(sha string) float64 { return scores[slices.Index(g.ids, sha)] })
		guilty := anyCommit.Draw(t, "guilty")
		broken := rapid.SliceOfN(anyCommit, 0, 3).Draw(t, "broken")

		candidates, _ := play(g, chances, guilty, broken)
		if !slices.Contains(candidates, guilty) || (len(broken) == 0 && len(candidates) > 1) {
			t.Fatalf("the candidates are %v", candidates)
		}
	})
}

func TestWhatALeadCosts(t *testing.T) {
	g := newGraph(line(20), "20")

	for lead := range 20 {
		chances := g.chances(func(sha string) float64 {
			if sha == g.ids[lead] {
				return 0.9
			}
			return 0.005
		})

		for guilty := range 20 {
			// Without a lead it takes up to 5 runs.
			most := 7
			if guilty == lead {
				most = 2
			}
			if _, runs := play(g, chances, guilty, nil); runs > most {
				t.Errorf("a lead to %d takes %d runs to find %d", lead, runs, guilty)
			}
		}
	}
}
