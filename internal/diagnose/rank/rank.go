// Package rank weighs the commits of a range against the failures of a log.
//
// Each changed line gets a likelihood from what ties it to the failures, and a commit has the sum
// of its lines'. docs/internals/triage.md explains the clues, and bench/ranking fits and measures their weights.
//
// [Load] reads the diffs and the sources. [Weigh] then works in these steps:
//
//   - It splits each source into units: functions, types, variables and tests (outline.go), and finds the calls
//     between them by name (calls.go).
//   - It follows each changed line to the unit that has it at the end of the range (change.go).
//   - It finds each failure's test and trace among the units, which makes the failure a symptom (symptom.go).
//   - It works out the clues that the symptoms give of every unit and line (evidence.go, clues.go).
//   - A line's likelihood is the exponential of the weighted sum of its clues (weights.go).
package rank

import (
	"cmp"
	"maps"
	"slices"
)

// Ranking is the answer of [Weigh]. Commits and failures are in the order of its input.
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
	// Borrowed is true for a failure past the limit of those that are weighed.
	// It has the odds of another failure of the same test, or else the overall ones.
	Borrowed bool
}

// Suspicion is what speaks against one commit.
type Suspicion struct {
	// Reasons is empty if nothing ties the commit to a failure.
	Reasons []string
	// Lines are its most suspect ones, the worst first.
	Lines []Line
}

// StrongShare is the share from which a commit is called the likely cause.
const StrongShare = 0.8

const (
	maxLines = 20
	// oddsElsewhere are those of an older or a flaky cause, before the log is read.
	oddsElsewhere = 0.2
	// leastShare is left to every commit, since one with no clue against it may still be the cause.
	leastShare = 1e-6
)

// Weigh ranks the commits for all failures together, and for each alone.
func Weigh(input Input) Ranking {
	a := newAnalysis(input)
	var ranking Ranking
	ranking.Overall, ranking.Suspicions = a.evidenceOf(a.symptoms).weigh()

	ofTest := map[*unit]Odds{nil: ranking.Overall}
	for i := range input.Failures {
		odds, isKnown := ofTest[a.testOf[i]]
		if !isKnown {
			odds = ranking.Overall
		}

		s := a.symptomOf[i]
		odds.Borrowed = s == nil
		// The odds of an only failure are the overall ones.
		if s != nil && len(a.symptoms) > 1 {
			odds, _ = a.evidenceOf([]*symptom{s}).weigh()
		}
		if s != nil && s.test != nil {
			ofTest[s.test] = odds
		}
		ranking.ByFailure = append(ranking.ByFailure, odds)
	}
	return ranking
}

// Observe returns the clues of each commit's lines against all failures together, for fitting the weights.
func Observe(input Input) [][]Clues {
	a := newAnalysis(input)
	e := a.evidenceOf(a.symptoms)

	observed := make([][]Clues, len(a.commits))
	for i, c := range a.commits {
		e.eachLine(c, func(_ *change, clues *Clues) { observed[i] = append(observed[i], *clues) })
	}
	return observed
}

// An analysis has what is worked out once, whichever of the failures are weighed.
type analysis struct {
	*program
	commits  []commit
	symptoms []*symptom
	// symptomOf and testOf are by failure. Either may be nil.
	symptomOf []*symptom
	testOf    []*unit
	// failed counts the failures of each test.
	failed   map[*unit]int
	passing  passing
	literals []literal
}

type commit struct {
	// index is its place in the range.
	index   int
	changes []change
	subject []string
	// codeWords counts, by word, the lines of code that it changed in more than their form.
	codeWords map[string]int
}

func newAnalysis(input Input) *analysis {
	// A file that is changed or in a trace needs a source, even if it was not read.
	names := lastNames(input.Commits)
	contents := map[string]string{}
	for _, name := range slices.Concat(names...) {
		contents[name] = ""
	}
	for _, failure := range input.Failures {
		for _, place := range failure.Trace {
			contents[place.File] = ""
		}
	}
	maps.Copy(contents, input.Contents)

	a := &analysis{program: newProgram(contents)}
	for i, given := range input.Commits {
		a.commits = append(a.commits, a.newCommit(given, names[i]))
		a.commits[i].index = i
	}
	for _, s := range a.sources {
		s.numbers = nil // only following the changes needs them, and they are large
	}

	a.findSymptoms(input.Failures)
	a.passing = a.coverageOf(a.passedTests())
	a.literals = a.findLiterals()
	return a
}

func (p *program) newCommit(given Commit, lastNames []string) commit {
	c := commit{subject: distinctWords(given.Subject)}
	for i, file := range given.Files {
		c.changes = append(c.changes, changesOf(file, p.sources[lastNames[i]])...)
	}
	addShapes(c.changes)

	c.codeWords = map[string]int{}
	for _, line := range c.changes {
		if !line.unit.inTests && line.shape[cosmetic] == 0 && IsCode(line.File) {
			for _, word := range line.words {
				c.codeWords[word]++
			}
		}
	}
	return c
}

type weightedChange struct {
	*change
	weight float64
}

// weigh gives each commit the sum of its lines' likelihoods, as a share of all.
func (e *evidence) weigh() (Odds, []Suspicion) {
	var odds Odds
	var suspicions []Suspicion
	var total, byShapeAlone float64
	for _, c := range e.commits {
		var sum float64
		lines := make([]weightedChange, 0, len(c.changes))
		e.eachLine(c, func(line *change, clues *Clues) {
			weight := clues.likelihood()
			lines = append(lines, weightedChange{line, weight})
			sum += weight
			byShapeAlone += line.shape.likelihood()
		})

		suspicion := e.suspicionOf(lines)
		suspicions = append(suspicions, suspicion)
		odds.Tied = append(odds.Tied, len(suspicion.Reasons) > 0)
		odds.Shares = append(odds.Shares, sum)
		total += sum
	}

	// An older cause is like a change of the same shape, to any line of the program.
	total += oddsElsewhere * byShapeAlone * e.meanLikelihood()
	for i, sum := range odds.Shares {
		odds.Shares[i] = leastShare
		if sum > leastShare*total {
			odds.Shares[i] = sum / total
		}
	}
	return odds, suspicions
}

func (e *evidence) suspicionOf(lines []weightedChange) Suspicion {
	slices.SortStableFunc(lines, func(a, b weightedChange) int { return cmp.Compare(b.weight, a.weight) })
	lines = lines[:min(len(lines), maxLines)]

	suspicion := Suspicion{Reasons: e.reasons(lines)}
	for _, line := range lines {
		suspicion.Lines = append(suspicion.Lines, line.Line)
	}
	return suspicion
}

// meanLikelihood is that of any line of the program. It allows for some code that was not read, or else
// in a small program every line would be as suspect as the changed ones.
func (e *evidence) meanLikelihood() float64 {
	const unreadLines = 100
	sum := 0.0
	lines := float64(unreadLines)
	for i, u := range e.units {
		if !u.inTests {
			sum += float64(u.size) * e.ofUnits[i].likelihood()
			lines += float64(u.size)
		}
	}
	return sum / lines
}
