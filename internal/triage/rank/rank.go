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

	"provenance/internal/cilog"
	"provenance/internal/git"
)

// Ranking is the answer of [Weigh]. Commits and failures are in the order in which it got them.
type Ranking struct {
	Suspicions []Suspicion
	// Overall takes the failures to have one cause.
	Overall   Odds
	ByFailure []Odds
}

// Odds say, for each commit, how likely it is to be the cause.
type Odds struct {
	// Shares add up to less than 1. The rest is the chance of an older or a flaky cause.
	Shares []float64
	// Tied is true where there is a reason to give.
	Tied []bool
	// Borrowed is true for a failure past the limit of those that are weighed. It has the overall odds.
	Borrowed bool
}

// Suspicion is what speaks against one commit.
type Suspicion struct {
	weight float64
	// Reasons is empty if nothing ties the commit to a failure.
	Reasons []string
	// Lines are its most suspect ones, the worst first.
	Lines []Line
}

const (
	maxLines = 20
	// sizeDamping makes a commit of 16 times the lines only 8 times as suspect.
	sizeDamping = 0.25
	// oddsElsewhere are those of an older or a flaky cause, before the log is read.
	oddsElsewhere = 0.1
)

// Weigh takes the commits' changes, newest first, and the contents of files at the end of the
// range.
func Weigh(commits [][]git.FileChange, contents map[string]string, failures []cilog.Failure) Ranking {
	p, changes := prepare(commits, contents, failures)
	suspicions, elsewhere := p.weigh(changes, failures)
	ranking := Ranking{Suspicions: suspicions, Overall: oddsOf(suspicions, elsewhere)}
	for i := range failures {
		odds := ranking.Overall
		if odds.Borrowed = i >= maxSymptoms; !odds.Borrowed && len(failures) > 1 {
			odds = oddsOf(p.weigh(changes, failures[i:i+1]))
		}
		ranking.ByFailure = append(ranking.ByFailure, odds)
	}
	return ranking
}

func oddsOf(suspicions []Suspicion, elsewhere float64) (odds Odds) {
	total := elsewhere + math.SmallestNonzeroFloat64
	for _, suspicion := range suspicions {
		total += suspicion.weight
	}
	for _, suspicion := range suspicions {
		odds.Shares = append(odds.Shares, suspicion.weight/total)
		odds.Tied = append(odds.Tied, len(suspicion.Reasons) > 0)
	}
	return odds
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
	e := p.gather(failures)
	var priors float64
	for _, changes := range commits {
		var suspicion Suspicion
		lines := make([]weighed, len(changes))
		prior := math.Pow(float64(max(len(changes), 1)), -sizeDamping)
		for i, c := range changes {
			clues := e.of(c)
			lines[i] = weighed{c, clues.likelihood()}
			suspicion.weight += prior * lines[i].weight
			priors += prior
		}
		slices.SortStableFunc(lines, func(a, b weighed) int { return cmp.Compare(b.weight, a.weight) })
		lines = lines[:min(len(lines), maxLines)]
		for _, line := range lines {
			suspicion.Lines = append(suspicion.Lines, line.Line)
		}
		suspicion.Reasons = e.reasons(lines)
		suspicions = append(suspicions, suspicion)
	}
	return suspicions, oddsElsewhere * priors * e.meanLikelihood()
}

// meanLikelihood is that of any line of the program.
func (e *evidence) meanLikelihood() float64 {
	var sum, lines float64
	for i, u := range e.units {
		sum, lines = sum+float64(u.size)*e.ofUnits[i].likelihood(), lines+float64(u.size)
	}
	return sum / max(lines, 1)
}
