package rank

import (
	"math"
	"slices"
)

const (
	maxPassing = 300
	// unreached is the chance that a test runs code to which no chain of names leads.
	unreached = 0.003
	// unwalked is the same for a random walk's share.
	unwalked = 1e-5
)

// passing stands in for the coverage of the tests that passed, which a log does not have.
type passing struct {
	tests int
	// running and naming count, by index, the tests that run a unit and those that name it.
	running, naming []float64
	// using counts, by word, the tests that have it.
	using map[string]float64
}

// passedTests returns the tests that are taken to have passed: the others in the failed tests'
// directories, as far as the run got. Those in the same files come first.
func (a *analysis) passedTests() []*unit {
	// ranUpTo has, by directory, the index of the unit at which its run ended.
	ranUpTo := map[string]int{}
	testFiles := map[*source]bool{}
	for _, s := range a.symptoms {
		if s.test == nil {
			continue
		}

		testFiles[s.test.source] = true
		if directory := s.test.source.directory; s.crashed() {
			ranUpTo[directory] = s.test.index
		} else if ranUpTo[directory] == 0 {
			ranUpTo[directory] = len(a.units)
		}
	}

	var near, far []*unit
	for _, u := range a.units {
		hasPassed := u.isCase && a.failed[u] == 0 && u.index < ranUpTo[u.source.directory]
		if hasPassed && testFiles[u.source] {
			near = append(near, u)
		} else if hasPassed {
			far = append(far, u)
		}
	}

	tests := slices.Concat(near, far)
	return tests[:min(len(tests), maxPassing)]
}

func (p *program) coverageOf(tests []*unit) passing {
	coverage := passing{
		tests:   len(tests),
		running: make([]float64, len(p.units)),
		naming:  make([]float64, len(p.units)),
		using:   map[string]float64{},
	}

	for _, test := range tests {
		// Only a test that surely runs a unit speaks for it.
		for i, sureness := range p.reachFrom([]call{{test, 1}}, 0.3).sureness {
			coverage.running[i] += nearCertainty(sureness)
		}
		for _, c := range test.calls {
			coverage.naming[c.to.index]++
		}
		for _, word := range test.words {
			coverage.using[word]++
		}
	}
	return coverage
}

// nearCertainty is near 0 unless sureness is near 1.
func nearCertainty(sureness float64) float64 { return sureness * sureness * sureness * sureness }

// addCoverage compares what the failing tests run with what the others do.
func (e *evidence) addCoverage() {
	failedCount := 1.0
	if len(e.failures) > 1 {
		failedCount = float64(len(e.failed))
	}

	// failing counts, by index, the failed tests that run a unit.
	failing := make([]float64, len(e.units))
	for _, s := range e.failures {
		importance := e.importance[s]
		fileVisits := map[*source]float64{}
		for i, u := range e.units {
			fileVisits[u.source] += s.visits[i]
		}

		for i, u := range e.units {
			of := &e.ofUnits[i]
			sureness := s.reach.sureness[i]
			failing[i] += importance * failedCount * sureness
			of[reached] += importance * math.Log(unreached+sureness)
			of[surelyRun] += importance * nearCertainty(sureness)
			of[walked] += importance * math.Log(unwalked+s.visits[i])
			of[fileWalked] += importance * math.Log(10*unwalked+fileVisits[u.source])
		}
	}

	for i := range e.units {
		of := &e.ofUnits[i]
		running := e.passing.running[i]

		of[commonplace] = running / float64(e.passing.tests+1)
		of[tested] = math.Log1p(e.passing.naming[i] / failedCount)
		of[particular] = failing[i] / math.Sqrt(failedCount*(failing[i]+running)+0.01)
		if e.units[i].source.isGo {
			of[reachedInGo] = of[reached]
		}

		of[reachedByMany] = math.Log(failedCount) * of[reached]
		of[exonerated] = math.Log(failedCount) * math.Log1p(running/failedCount)
	}
}
