// Package rank weighs the commits of a range against the failures of a log.
//
// Each changed line gets a likelihood from what ties it to the failures, and a commit has the sum
// of its lines'. docs/triage.md explains the clues, and bench/ranking measures them.
package rank

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"provenance/internal/git"
	"provenance/internal/triage/cilog"
)

// Suspicion is what speaks against one commit.
type Suspicion struct {
	// Weight means something only beside the others of the same ranking.
	Weight float64
	// Reasons is empty if nothing ties the commit to a failure.
	Reasons []string
	// Lines are its most suspect ones, the worst first.
	Lines []Line
}

const maxLines = 20

// Weigh takes the commits' changes, newest first, and the contents of files at the end of the
// range. It also returns the weight of the cause being in none of the commits.
func Weigh(commits [][]git.FileChange, contents map[string]string, failures []cilog.Failure) (suspicions []Suspicion, elsewhere float64) {
	p, changes := prepare(commits, contents, failures)
	return p.weigh(changes, failures)
}

func prepare(commits [][]git.FileChange, contents map[string]string, failures []cilog.Failure) (*program, [][]change) {
	lastNames := LastNames(commits)
	all := map[string]string{}
	for _, names := range lastNames {
		for _, name := range names {
			all[name] = ""
		}
	}
	for _, failure := range failures {
		for _, place := range failure.Trace {
			all[place.File] = ""
		}
	}
	maps.Copy(all, contents)
	p := newProgram(all)
	changes := make([][]change, len(commits))
	for i, files := range commits {
		for j, file := range files {
			changes[i] = append(changes[i], changesOf(file, p.sources[lastNames[i][j]])...)
		}
	}
	return p, changes
}

// LastNames returns what each commit's files are called at the end of the range.
func LastNames(commits [][]git.FileChange) [][]string {
	names, moved := make([][]string, len(commits)), map[string]string{}
	for i, files := range commits {
		for _, file := range files {
			names[i] = append(names[i], cmp.Or(moved[file.Path], file.Path))
		}
		for j, file := range files {
			if file.From != "" {
				moved[file.From] = names[i][j]
			}
		}
	}
	return names
}

type weighed struct {
	change
	weight float64
}

func (p *program) weigh(commits [][]change, failures []cilog.Failure) (suspicions []Suspicion, elsewhere float64) {
	symptoms, failed := p.symptomsOf(failures)
	passing := p.passing(symptoms, failed)
	scores := make([]float64, len(p.units))
	for i, u := range p.units {
		for _, s := range symptoms {
			scores[i] += s.weight * p.unitScore(s, u)
		}
		scores[i] -= W.Passing*math.Log1p(passing[i]/float64(max(len(failed), 1))) + W.Size*math.Log1p(float64(u.size))
		if u.inTests {
			scores[i] += W.Test
		}
		elsewhere += 0.01 * float64(u.size) * math.Exp(scores[i])
	}
	for _, changes := range commits {
		var suspicion Suspicion
		lines := make([]weighed, len(changes))
		for i, c := range changes {
			score, words := scores[c.unit.index], slices.Compact(slices.Sorted(wordsIn(c.Text)))
			for _, s := range symptoms {
				score += s.weight * p.lineScore(s, c, words)
			}
			lines[i] = weighed{c, math.Exp(score)}
			if c.Removed {
				lines[i].weight /= 2
			}
			if c.replaced {
				lines[i].weight /= 10
			}
			suspicion.Weight += lines[i].weight
		}
		slices.SortStableFunc(lines, func(a, b weighed) int { return cmp.Compare(b.weight, a.weight) })
		lines = lines[:min(len(lines), maxLines)]
		for _, line := range lines {
			suspicion.Lines = append(suspicion.Lines, line.Line)
		}
		suspicion.Reasons = p.reasons(symptoms, lines)
		suspicions = append(suspicions, suspicion)
	}
	return suspicions, elsewhere
}
