package rank

import (
	"math"
	"slices"
	"strings"

	"provenance/internal/cilog"
)

const (
	// unreached is the chance that a test runs code to which no chain of names leads.
	unreached = 0.003
	// perLineUp is how much of its suspicion a line passes to the one before it.
	perLineUp = 0.8
)

// evidence is what the failures say about the program, whoever changed it.
type evidence struct {
	*program
	symptoms []*symptom
	// ofUnits is by index.
	ofUnits []clues
	ofLines map[spot]*clues
	// quotes has the strings that a failure shows, by the line that has them.
	quotes map[spot]string
	// said weighs the words of the failures' output.
	said map[string]float64
}

// A spot is a line of a source.
type spot struct {
	*source
	number int
}

func (p *program) gather(failures []cilog.Failure) *evidence {
	symptoms, failed := p.symptomsOf(failures)
	e := &evidence{
		program: p, symptoms: symptoms, ofUnits: make([]clues, len(p.units)),
		ofLines: map[spot]*clues{}, quotes: map[spot]string{}, said: map[string]float64{},
	}
	passed := p.passed(symptoms, failed)
	e.addWords(passed)
	e.addCoverage(passed, float64(len(failed)))
	literals := e.literals()
	for _, s := range symptoms {
		e.addTrace(s)
		e.addQuotes(s, literals)
		for i, u := range p.units {
			if s.hasFile(u.source) || s.names(u) {
				e.ofUnits[i][fileInStack] += s.weight
			}
			if s.isNamedAfter(u.source) {
				e.ofUnits[i][sibling] += s.weight
			}
		}
	}
	for i, u := range p.units {
		// A test has its own words and trace whether it is wrong or not.
		if u.inTests {
			e.ofUnits[i] = clues{testCode: 1, reached: e.ofUnits[i][reached], reachedByMany: e.ofUnits[i][reachedByMany]}
		}
	}
	return e
}

// addWords counts a word for more if few units have it, and few of the tests that passed.
func (e *evidence) addWords(passed []*unit) {
	usual, titled := map[string]float64{}, map[string]float64{}
	for _, test := range passed {
		for _, word := range test.words {
			usual[word]++
		}
	}
	worth := func(word string) float64 { return math.Pow(e.rarity(word), 2) / math.Sqrt(1+usual[word]) }
	for _, s := range e.symptoms {
		for word := range s.words {
			e.said[word] += s.weight * worth(word)
		}
		for _, word := range distinctWords(s.Test) {
			titled[word] += s.weight * worth(word)
		}
	}
	for i, u := range e.units {
		var inOutput, inTitle float64
		for _, word := range u.words {
			inOutput, inTitle = inOutput+e.said[word], inTitle+titled[word]
		}
		e.ofUnits[i][unitWords], e.ofUnits[i][titleWords] = math.Log1p(inOutput), math.Log1p(inTitle)
	}
}

// addCoverage stands in for the coverage that a log does not have.
func (e *evidence) addCoverage(passed []*unit, failedCount float64) {
	sure := func(sureness float64) float64 { return sureness * sureness * sureness * sureness }
	passing, naming := make([]float64, len(e.units)), make([]float64, len(e.units))
	for _, test := range passed {
		// Only a test that surely runs a unit speaks for it.
		for i, sureness := range e.reachFrom([]call{{test, 1}}, 0.3).sureness {
			passing[i] += sure(sureness)
		}
		for _, c := range test.calls {
			naming[c.to.index]++
		}
	}
	for i := range e.units {
		of := &e.ofUnits[i]
		var failing float64
		for _, s := range e.symptoms {
			sureness := s.reach.sureness[i]
			failing += s.weight * failedCount * sureness
			of[reached] += s.weight * math.Log(unreached+sureness)
			of[surelyRun] += s.weight * sure(sureness)
		}
		of[commonplace] = passing[i] / float64(len(passed)+1)
		of[tested] = math.Log1p(naming[i] / failedCount)
		of[particular] = failing / math.Sqrt(failedCount*(failing+passing[i])+0.01)
		of[reachedByMany] = math.Log(failedCount) * of[reached]
		of[exonerated] = math.Log(failedCount) * math.Log1p(passing[i]/failedCount)
	}
}

func (e *evidence) addTrace(s *symptom) {
	var checks []call
	innermost := !s.hung()
	for depth, place := range s.Trace {
		at, frame := spot{e.sources[place.File], place.Line}, s.frames[depth]
		if s.isDiagnostic() {
			e.ofLine(at)[diagnosed] += s.weight
		}
		if frame.inTests || s.isDiagnostic() || s.hung() {
			checks = append(checks, e.leadUpTo(at, func(spot, float64) {})...)
		}
		if frame.inTests {
			e.ofLine(at)[assertion] += s.weight
			continue
		}
		if depth == slices.Index(s.frames, frame) && s.hung() {
			e.ofUnits[frame.index][inStack] += s.weight
		} else if depth == slices.Index(s.frames, frame) {
			e.ofUnits[frame.index][inStack] += s.weight / math.Sqrt(float64(1+depth))
		}
		// A panic on purpose only passes on what went wrong elsewhere.
		if innermost && !strings.HasPrefix(at.at(at.number).text, "panic(") {
			innermost = false
			e.ofUnits[frame.index][crashSite] += s.weight
			e.leadUpTo(at, func(line spot, nearness float64) { e.ofLine(line)[beforeCrash] += s.weight * nearness })
		}
	}
	e.addReach(nearCheck, s, checks)
}

func (e *evidence) addReach(clue int, s *symptom, starts []call) {
	for i, sureness := range e.reachFrom(starts, 0.01).sureness {
		e.ofUnits[i][clue] += s.weight * sureness
	}
}

// leadUpTo visits a line and those before it in its unit, and returns the code that they call.
func (e *evidence) leadUpTo(at spot, visit func(line spot, nearness float64)) (calls []call) {
	owner := at.at(at.number).unit
	at.number = min(at.number, len(at.lines))
	for nearness := 1.0; at.number > 0 && at.at(at.number).unit == owner && nearness > 0.05; at.number-- {
		text := at.at(at.number).text
		if !saysSomething(text) {
			continue
		}
		visit(at, nearness)
		for _, identifier := range identifiersIn(text) {
			calls = append(calls, e.callsOf(owner, identifier, nearness)...)
		}
		nearness *= perLineUp
	}
	return slices.DeleteFunc(calls, func(c call) bool { return c.to.inTests })
}

func (e *evidence) ofLine(at spot) *clues {
	if e.ofLines[at] == nil {
		e.ofLines[at] = &clues{}
	}
	return e.ofLines[at]
}

// of returns all the clues of a changed line.
func (e *evidence) of(c change) clues {
	all := e.ofUnits[c.unit.index]
	if c.replaced {
		all[replaced] = 1
	} else if own := e.ofLines[spot{c.unit.source, c.now}]; own != nil {
		for i := range all {
			all[i] += own[i]
		}
	}
	if c.Removed {
		all[removed] = 1
	}
	if e.missedName(c) != "" {
		all[undefined], all[reached], all[reachedByMany] = 1, 0, 0
	}
	if !c.unit.inTests {
		for _, word := range distinctWords(c.Text) {
			all[lineWords] += e.said[word]
		}
		all[lineWords] = math.Log1p(all[lineWords])
	}
	return all
}

// missedName returns the name that a removed line defined, if it is gone and both a failure's message and its line have it.
func (e *evidence) missedName(c change) string {
	if !c.Removed {
		return ""
	}
	for _, identifier := range identifiersIn(c.Text) {
		if e.said[strings.ToLower(identifier)] == 0 || len(e.byName[identifier]) > 0 {
			continue
		}
		defined := (&source{}).define(c.Text, "", true)
		if defined == nil || defined.name != identifier {
			continue
		}
		for _, s := range e.symptoms {
			if s.File != "" && strings.Contains(s.Message, identifier) && strings.Contains(e.sources[s.File].at(s.Line).text, identifier) {
				return identifier
			}
		}
	}
	return ""
}
