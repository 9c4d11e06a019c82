package rank

import (
	"math"
	"strings"
)

// evidence is what some of the failures say about the program, whoever changed it.
type evidence struct {
	*trial
	// weighed are those failures, and say shares out their voice: a test's subtests have one between them.
	weighed []*symptom
	say     map[*symptom]float64
	// ofUnits is by index.
	ofUnits []Clues
	ofLines map[spot]*Clues
	// quotes has the strings that a failure shows, by the line that has them.
	quotes map[spot]string
	// said weighs the words of the failures' output, and asked those of their tests.
	said, asked vocabulary
	// diffs has each commit's diffLikeness.
	diffs []float64
}

// A spot is a line of a source.
type spot struct {
	*source
	number int
}

func (t *trial) gather(symptoms []*symptom) *evidence {
	e := &evidence{
		trial:   t,
		weighed: symptoms,
		say:     saysOf(symptoms),
		ofUnits: make([]Clues, len(t.units)),
		ofLines: map[spot]*Clues{},
		quotes:  map[spot]string{},
	}
	e.addWords()
	e.addCoverage()
	for _, s := range symptoms {
		e.addTrace(s)
		e.addQuotes(s)
		e.addFiles(s)
	}

	// A test has its own words and trace whether it is wrong or not.
	for i, u := range t.units {
		if of := &e.ofUnits[i]; u.inTests {
			*of = Clues{
				reached: of[reached], reachedInGo: of[reachedInGo], reachedByMany: of[reachedByMany],
				walked: of[walked], fileWalked: of[fileWalked], namedData: of[namedData],
			}
		}
	}
	for _, s := range symptoms {
		if s.test != nil {
			e.ofUnits[s.test.index][failingTest] += e.say[s]
		}
	}
	return e
}

func saysOf(symptoms []*symptom) map[*symptom]float64 {
	perTest := map[*unit]float64{}
	for _, s := range symptoms {
		perTest[s.test]++
	}
	voices := float64(len(perTest)) + max(perTest[nil]-1, 0)

	says := map[*symptom]float64{}
	for _, s := range symptoms {
		says[s] = 1 / voices
		if s.test != nil {
			says[s] /= perTest[s.test]
		}
	}
	return says
}

// addFiles adds what the names of the files say.
func (e *evidence) addFiles(s *symptom) {
	say := e.say[s]
	calledBySibling := map[*unit]float64{}
	for _, file := range e.sources {
		var of Clues
		if s.hasFile(file) {
			of[fileInStack] = say
		}
		if s.names(file.whole) {
			of[namedData] = say
		}
		if s.home != nil && s.home.family == file.family {
			of[samePackage] = say
		}
		if s.isNamedAfter(file) && !file.whole.inTests {
			of[sibling] = say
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

	for u, certainty := range calledBySibling {
		if !s.isNamedAfter(u.source) {
			e.ofUnits[u.index][nearSibling] += say * certainty
		}
	}
}

func (c *Clues) add(other *Clues) {
	for i, clue := range other {
		c[i] += clue
	}
}

func (e *evidence) ofLine(at spot) *Clues {
	if e.ofLines[at] == nil {
		e.ofLines[at] = &Clues{}
	}
	return e.ofLines[at]
}

// eachLine visits a commit's lines with all their clues.
func (e *evidence) eachLine(c commit, visit func(*change, *Clues)) {
	inSubject := math.Log1p(e.asked.worth(c.subject) + e.said.worth(c.subject))

	var all Clues
	for i := range c.changes {
		line := &c.changes[i]
		all = e.ofUnits[line.unit.index]
		for clue, value := range line.shape {
			all[clue] = float64(value)
		}
		if own := e.ofLines[spot{line.unit.source, line.now}]; own != nil && !line.replaced {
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
			all[lineWords] = math.Log1p(e.said.worth(line.words))
			all[lineTestWords] = math.Log1p(e.asked.worth(line.words))
			all[diffLikeness] = e.diffs[c.index]
			all[subjectWords] = inSubject
		}
		visit(line, &all)
	}
}

// missedName returns the name that a removed line defined, if it is gone and a failure is about it.
func (e *evidence) missedName(c *change) string {
	if !c.Removed || e.said.worth(c.words) == 0 {
		return ""
	}

	for _, s := range e.weighed {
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
