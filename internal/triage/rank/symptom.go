package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"provenance/internal/cilog"
)

// A symptom is a failure, set against the program.
type symptom struct {
	cilog.Failure
	// test is nil if the sources do not have it.
	test *unit
	// reach starts at the test and the trace.
	reach reach
	// frames has the unit of each place in the trace.
	frames []*unit
	// said is its output without a stack.
	said  string
	words map[string]bool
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
		for _, place := range failure.Trace {
			if frame := p.sources[place.File].at(place.Line).unit; test == nil && frame.isCase {
				test = frame
			}
		}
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
	s.said, _, _ = strings.Cut(failure.Output, "\ngoroutine ")
	var starts []call
	for _, place := range failure.Trace {
		frame := p.sources[place.File].at(place.Line).unit
		s.frames = append(s.frames, frame)
		starts = append(starts, call{frame, 1})
		// What ran the test is in every stack.
		if frame == test && s.crashed() && !s.hung() {
			s.Trace = s.Trace[:len(s.frames)]
			break
		}
	}
	if s.test != nil {
		starts = append(starts, call{s.test, 1})
	}
	for _, u := range p.units {
		if s.names(u) {
			starts = append(starts, call{u, 1})
		}
	}
	s.reach = p.reachFrom(starts, unreached/2)
	// The runtime's own words are the same for every crash.
	own, _, _ := strings.Cut(s.said, "panic: runtime error:")
	for field := range strings.FieldsSeq(own) {
		if file, _, _ := strings.Cut(field, ":"); !IsCode(strings.Trim(file, `",`)) {
			for word := range wordsIn(field) {
				s.words[word] = true
			}
		}
	}
	return s
}

// crashed reports whether the failure ended a run of Go tests.
func (s *symptom) crashed() bool { return len(s.said) < len(s.Output) }

// hung reports whether the stack is only where a test happened to be when its time ran out.
func (s *symptom) hung() bool { return strings.HasPrefix(s.Message, "panic: test timed out") }

// isDiagnostic is true of what a compiler or linter says.
func (s *symptom) isDiagnostic() bool { return s.Test == "" && s.Output == s.Message }

func (s *symptom) hasFile(file *source) bool {
	return slices.ContainsFunc(s.frames, func(frame *unit) bool { return frame.source == file })
}

// depthOf returns where in the trace a changed line is, or -1.
func (s *symptom) depthOf(c change) int {
	if c.replaced {
		return -1
	}
	return slices.Index(s.Trace, cilog.Place{File: c.unit.source.path, Line: c.now})
}

// names reports whether a unit is a file of data that the failure names, such as a golden file or a test's script.
func (s *symptom) names(u *unit) bool {
	if u != u.source.whole || IsCode(u.source.path) {
		return false
	}
	name := path.Base(u.source.path)
	return strings.Contains(name, ".") && strings.Contains(s.said, name) || strings.HasSuffix(s.Test, "/"+u.name)
}

func (s *symptom) isNamedAfter(file *source) bool {
	return s.test != nil && s.test.source.whole.name == file.whole.name
}

// title names a failure in a sentence.
func (s *symptom) title() string { return cmp.Or(s.Test, "the error") }

// passed returns the tests that are taken to have passed: the others in the failed tests'
// directories, as far as the run got.
func (p *program) passed(symptoms []*symptom, failed map[*unit]int) (tests []*unit) {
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
	for _, u := range p.units {
		if u.isCase && failed[u] == 0 && u.index < ranUpTo[path.Dir(u.source.path)] && len(tests) < maxPassing {
			tests = append(tests, u)
		}
	}
	return tests
}
