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
	// test is nil if the sources do not have it. home is the file that ran it, which may have inherited it.
	test *unit
	home *source
	// frames has the unit of each place in the trace.
	frames []*unit
	// reach and visits start at the test and the trace.
	reach  reach
	visits []float64

	// said is its output without a stack.
	said string
	// words are those of said, titleWords those of the test's name, and nameWords add those of its file's.
	words, titleWords, nameWords []string
	// unknownNames are in its message and on its line, and nothing defines them.
	unknownNames []string
}

const (
	maxSymptoms = 40
	maxSubtests = 4
	// aroundTest is how surely a test runs the fixtures and helpers of its file.
	aroundTest = 0.3
)

func (t *trial) findSymptoms(failures []cilog.Failure) {
	t.failed = map[*unit]int{}
	cases := slices.DeleteFunc(slices.Clone(t.units), func(u *unit) bool { return !u.isCase })
	for _, failure := range failures {
		test := caseOf(failure, cases)
		for _, place := range failure.Trace {
			if frame := t.sources[place.File].at(place.Line).unit; test == nil && frame.isCase {
				test = frame
			}
		}
		t.failed[test]++

		var s *symptom
		if len(t.symptoms) < maxSymptoms && (test == nil || t.failed[test] <= maxSubtests) {
			s = t.newSymptom(failure, test)
			t.symptoms = append(t.symptoms, s)
		}
		t.symptomOf = append(t.symptomOf, s)
		t.testOf = append(t.testOf, test)
	}
}

// caseOf finds a test by its name, which runners give with its suite, file or parameters around it.
func caseOf(failure cilog.Failure, cases []*unit) (best *unit) {
	const inTrace = 1000
	spaced := func(name string) string {
		return " " + strings.Join(strings.FieldsFunc(name, separatesNames), " ") + " "
	}

	reported := spaced(failure.Test)
	bestFit := 0
	for _, candidate := range cases {
		if !strings.Contains(failure.Test, candidate.name) || !strings.Contains(reported, spaced(candidate.name)) {
			continue
		}
		fit := len(candidate.name)
		isItsFile := func(place cilog.Place) bool { return place.File == candidate.source.path }
		if slices.ContainsFunc(failure.Trace, isItsFile) {
			fit += inTrace
		}
		if fit > bestFit {
			best = candidate
			bestFit = fit
		}
	}
	return best
}

func (p *program) newSymptom(failure cilog.Failure, test *unit) *symptom {
	s := &symptom{Failure: failure, test: test}
	s.said, _, _ = strings.Cut(failure.Output, "\ngoroutine ")
	if test != nil {
		s.home = test.source
	}

	for _, place := range failure.Trace {
		frame := p.sources[place.File].at(place.Line).unit
		s.frames = append(s.frames, frame)
		// A place without a line is the test's own file.
		if frame.inTests && (place.Line == 0 || s.home == nil) {
			s.home = frame.source
		}
		// What ran the test is in every stack.
		if frame == test && s.crashed() && !s.hung() {
			s.Trace = s.Trace[:len(s.frames)]
			break
		}
	}

	starts := p.startsOf(s)
	s.reach = p.reachFrom(starts, unreached/2)
	s.visits = p.walkFrom(starts)
	s.findWords()
	s.unknownNames = p.unknownNamesOf(s)
	return s
}

// startsOf returns the code that a failure is known to have run.
func (p *program) startsOf(s *symptom) []call {
	var starts []call
	for _, frame := range s.frames {
		if frame.kind != fileKind || !frame.inTests {
			starts = append(starts, call{frame, 1})
		}
	}
	if s.test != nil {
		starts = append(starts, call{s.test, 1})
	}

	// Outside Go, a framework runs fixtures that the test does not name.
	if s.home != nil && !s.home.isGo {
		for _, u := range s.home.units {
			isFixture := u.kind == fileKind || u.kind == typeKind || fixtureName().MatchString(u.name)
			if isFixture && u.inTests && !u.isCase {
				starts = append(starts, call{u, aroundTest})
			}
		}
	}
	return starts
}

var (
	fixtureName = pattern(`(?i)^(?:set_?up|before|init)`)
	// stackFrame is a line of a JVM's, .NET's or JavaScript's stack.
	stackFrame = pattern(`^\s+at \S`)
	// assertionClass is the same whatever went wrong.
	assertionClass = pattern(`[\w.]*(?:Assertion\w*Error|ComparisonFailure)`)
)

func (s *symptom) findWords() {
	// The runtime's own words are the same for every crash.
	own, _, _ := strings.Cut(s.said, "panic: runtime error:")
	var fields []string
	for line := range strings.Lines(assertionClass().ReplaceAllString(own, "")) {
		if stackFrame().MatchString(line) {
			continue
		}
		for field := range strings.FieldsSeq(line) {
			if file, _, _ := strings.Cut(field, ":"); !IsCode(strings.Trim(file, `",`)) {
				fields = append(fields, field)
			}
		}
	}
	s.words = distinctWords(strings.Join(fields, " "))

	s.titleWords = slices.DeleteFunc(distinctWords(s.Test), func(word string) bool { return word == "test" })
	s.nameWords = s.titleWords
	if s.home != nil {
		s.nameWords = distinctWords(s.Test + " " + s.home.whole.name)
	}
}

func (p *program) unknownNamesOf(s *symptom) (names []string) {
	if s.File == "" || p.sources[s.File] == nil {
		return nil
	}
	for name := range strings.FieldsFuncSeq(p.sources[s.File].at(s.Line).text, separatesNames) {
		if len(p.byName[name]) == 0 && strings.Contains(s.Message, name) {
			names = append(names, name)
		}
	}
	return names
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
func (s *symptom) depthOf(c *change) int {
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
	isInOutput := strings.Contains(name, ".") && strings.Contains(s.said, name)
	return isInOutput || strings.HasSuffix(s.Test, "/"+u.name)
}

func (s *symptom) isNamedAfter(file *source) bool {
	return s.home != nil && s.home.whole.name == file.whole.name
}

// title names a failure in a sentence.
func (s *symptom) title() string { return cmp.Or(s.Test, "the error") }
