package rank

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"provenance/internal/triage/cilog"
)

// A symptom is a failure, set against the program.
type symptom struct {
	cilog.Failure
	// test is nil if the sources do not have it.
	test *unit
	// reach starts at the test and the trace, and nearby at the lines that lead up to each place in the trace.
	reach, nearby reach
	// frames has the unit of each place in the trace.
	frames []*unit
	words  map[string]bool
	// weight shares a test's say among its subtests.
	weight float64
}

const (
	maxSymptoms = 40
	maxSubtests = 4
	maxPassing  = 300
)

func (p *program) symptomsOf(failures []cilog.Failure) (symptoms []*symptom, failed map[*unit]int) {
	failed = map[*unit]int{}
	cases := slices.DeleteFunc(slices.Clone(p.units), func(u *unit) bool { return !u.isCase })
	for _, failure := range failures {
		test := caseOf(failure, cases)
		if failed[test]++; len(symptoms) < maxSymptoms && (test == nil || failed[test] <= maxSubtests) {
			symptoms = append(symptoms, p.newSymptom(failure, test))
		}
	}
	var total float64
	for _, s := range symptoms {
		if s.weight = 1; s.test != nil {
			s.weight /= float64(min(failed[s.test], maxSubtests))
		}
		total += s.weight
	}
	for _, s := range symptoms {
		s.weight /= total
	}
	return symptoms, failed
}

// caseOf finds a test by its name, which runners give with its suite, file or parameters around it.
func caseOf(failure cilog.Failure, cases []*unit) (best *unit) {
	spaced := func(name string) string {
		return " " + strings.Join(strings.FieldsFunc(name, separatesNames), " ") + " "
	}
	reported, bestFit := spaced(failure.Test), 0
	for _, candidate := range cases {
		if !strings.Contains(failure.Test, candidate.name) || !strings.Contains(reported, spaced(candidate.name)) {
			continue
		}
		fit := len(candidate.name)
		if slices.ContainsFunc(failure.Trace, func(place cilog.Place) bool { return place.File == candidate.source.path }) {
			fit += 1000
		}
		if fit > bestFit {
			best, bestFit = candidate, fit
		}
	}
	return best
}

func (p *program) newSymptom(failure cilog.Failure, test *unit) *symptom {
	s := &symptom{Failure: failure, test: test, words: map[string]bool{}}
	var starts, nearby []call
	for _, place := range failure.Trace {
		file := p.source(place.File)
		frame := file.unitAt(place.Line)
		s.frames = append(s.frames, frame)
		if s.test == nil && frame.isCase {
			s.test = frame
		}
		starts = append(starts, call{frame, 1})
		certainty := 1.0
		for line := min(place.Line, len(file.lines)); line > 0 && file.unitAt(line) == frame && certainty > 0.05; line-- {
			for _, c := range p.callsOf(frame, identifiersIn(file.lines[line-1])) {
				if !c.to.inTests {
					nearby = append(nearby, call{c.to, c.certainty * certainty})
				}
			}
			certainty *= W.Upward
		}
	}
	if s.test != nil {
		starts = append(starts, call{s.test, 1})
	}
	s.reach, s.nearby = p.reachFrom(starts), p.reachFrom(nearby)
	said := failure.Output
	if s.crashed() {
		said = failure.Message // the rest is a stack
	}
	for field := range strings.FieldsSeq(said + " " + failure.Test) {
		if file, _, _ := strings.Cut(field, ":"); !IsCode(file) {
			for word := range wordsIn(field) {
				s.words[word] = true
			}
		}
	}
	return s
}

// crashed reports whether the failure ended a run of Go tests.
func (s *symptom) crashed() bool {
	return strings.Contains(s.Output, "\ngoroutine ")
}

// title names a failure in a sentence.
func (s *symptom) title() string { return cmp.Or(s.Test, "the error") }

// passing returns, by index, how many tests reach each unit without failing. They are taken to
// be the other tests in the failed tests' directories, as far as the run got.
func (p *program) passing(symptoms []*symptom, failed map[*unit]int) []float64 {
	ranUpTo := map[string]int{}
	for _, s := range symptoms {
		if s.test == nil {
			continue
		}
		directory := path.Dir(s.test.source.path)
		if s.crashed() {
			ranUpTo[directory] = s.test.index
		} else if ranUpTo[directory] == 0 {
			ranUpTo[directory] = len(p.units)
		}
	}
	counts, room := make([]float64, len(p.units)), maxPassing
	for _, u := range p.units {
		if u.isCase && failed[u] == 0 && u.index < ranUpTo[path.Dir(u.source.path)] && room > 0 {
			room--
			for i, sureness := range p.reachFrom([]call{{u, 1}}).sureness {
				counts[i] += math.Pow(sureness, W.PassPower)
			}
		}
	}
	return counts
}
