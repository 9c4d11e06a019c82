package rank

import (
	"math"
	"strings"
)

// evidence is what some of the failures say about the program, whoever changed it.
type evidence struct {
	*analysis
	// failures are those that are weighed. Their importance adds up to 1, and a test's subtests share one part.
	failures   []*symptom
	importance map[*symptom]float64

	// ofUnits has the clues of each unit, by its index, and ofLines those that single lines add.
	ofUnits []Clues
	ofLines map[sourceLine]*Clues
	// quotes has the strings that a failure shows, by the line that has them.
	quotes map[sourceLine]string

	// outputWords are those of the failures' output, and testWords those of their tests' names and code.
	outputWords, testWords vocabulary
	// diffs has each commit's diffLikeness.
	diffs []float64
}

// A sourceLine is a line of a source.
type sourceLine struct {
	*source
	number int
}

func (at sourceLine) line() line { return at.at(at.number) }

func (a *analysis) evidenceOf(symptoms []*symptom) *evidence {
	e := &evidence{
		analysis:   a,
		failures:   symptoms,
		importance: importanceOf(symptoms),
		ofUnits:    make([]Clues, len(a.units)),
		ofLines:    map[sourceLine]*Clues{},
		quotes:     map[sourceLine]string{},
	}

	e.addWords()
	e.addCoverage()
	for _, s := range symptoms {
		e.addTrace(s)
		e.addQuotes(s)
		e.addFiles(s)
	}

	// A test has its own words and trace whether it is wrong or not.
	for i, u := range a.units {
		if of := &e.ofUnits[i]; u.inTests {
			*of = Clues{
				reached: of[reached], reachedInGo: of[reachedInGo], reachedByMany: of[reachedByMany],
				walked: of[walked], fileWalked: of[fileWalked], namedData: of[namedData],
			}
		}
	}

	for _, s := range symptoms {
		if s.test != nil {
			e.ofUnits[s.test.index][failingTest] += e.importance[s]
		}
	}
	return e
}

func importanceOf(symptoms []*symptom) map[*symptom]float64 {
	perTest := map[*unit]float64{}
	for _, s := range symptoms {
		perTest[s.test]++
	}
	// Each failure whose test is not known counts as a test of its own.
	distinctTests := float64(len(perTest)) + max(perTest[nil]-1, 0)

	shares := map[*symptom]float64{}
	for _, s := range symptoms {
		shares[s] = 1 / distinctTests
		if s.test != nil {
			shares[s] /= perTest[s.test]
		}
	}
	return shares
}

// addFiles adds what the names of the files say.
func (e *evidence) addFiles(s *symptom) {
	importance := e.importance[s]
	calledBySibling := map[*unit]float64{}
	for _, file := range e.sources {
		var of Clues
		if s.hasFile(file) {
			of[fileInStack] = importance
		}
		if s.names(file.whole) {
			of[namedData] = importance
		}
		if s.testFile != nil && s.testFile.logicalPackage == file.logicalPackage {
			of[samePackage] = importance
		}

		if s.isNamedAfter(file) && !file.whole.inTests {
			of[sibling] = importance
			for _, u := range file.units {
				for _, c := range u.calls {
					calledBySibling[c.to] = max(calledBySibling[c.to], c.certainty)
				}
			}
		}

		for _, u := range file.units {
			e.ofUnits[u.index].add(&of)
		}
	}

	// What the tested file calls is a little suspect too.
	for u, certainty := range calledBySibling {
		if !s.isNamedAfter(u.source) {
			e.ofUnits[u.index][nearSibling] += importance * certainty
		}
	}
}

func (c *Clues) add(other *Clues) {
	for i, clue := range other {
		c[i] += clue
	}
}

// ofLine returns a line's own clues, for adding to them.
func (e *evidence) ofLine(at sourceLine) *Clues {
	if e.ofLines[at] == nil {
		e.ofLines[at] = &Clues{}
	}
	return e.ofLines[at]
}

// eachLine visits a commit's lines with all their clues.
func (e *evidence) eachLine(c commit, visit func(*change, *Clues)) {
	inSubject := math.Log1p(e.testWords.worth(c.subject) + e.outputWords.worth(c.subject))

	var all Clues
	for i := range c.changes {
		line := &c.changes[i]
		all = e.ofUnits[line.unit.index]
		for clue, value := range line.shape {
			all[clue] = float64(value)
		}
		if own := e.ofLines[sourceLine{line.unit.source, line.now}]; own != nil && !line.replaced {
			all.add(own)
		}

		// Nothing calls a name that is gone.
		if e.missedName(line) != "" {
			all[undefined] = 1
			all[reached] = 0
			all[reachedInGo] = 0
			all[reachedByMany] = 0
		}

		if !line.unit.inTests {
			all[lineWords] = math.Log1p(e.outputWords.worth(line.words))
			all[lineTestWords] = math.Log1p(e.testWords.worth(line.words))
			all[diffLikeness] = e.diffs[c.index]
			all[subjectWords] = inSubject
		}
		visit(line, &all)
	}
}

// missedName returns the name that a removed line defined, if it is gone and a failure is about it.
func (e *evidence) missedName(c *change) string {
	if !c.Removed || e.outputWords.worth(c.words) == 0 {
		return ""
	}

	for _, s := range e.failures {
		for _, name := range s.unknownNames {
			if !strings.Contains(c.Text, name) {
				continue
			}
			if defined, ok := definitionIn(c.File, c.Text, true); ok && defined.name == name {
				return name
			}
		}
	}
	return ""
}
