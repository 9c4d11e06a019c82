package rank

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/parse/cilog"
)

// A symptom is a failure, set against the program.
type symptom struct {
	cilog.Failure
	// test is nil if the sources do not have it. testFile ran it, and may have inherited it.
	test     *unit
	testFile *source
	// frames has the unit of each place in the trace.
	frames []*unit
	// reach and visits start at the test and the trace.
	reach  reach
	visits []float64

	// printed is its output without a stack.
	printed string
	// words are those of printed, titleWords those of the test's name, and nameWords add those of its file's.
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

func (a *analysis) findSymptoms(failures []cilog.Failure) {
	a.failed = map[*unit]int{}
	cases := slices.DeleteFunc(slices.Clone(a.units), func(u *unit) bool { return !u.isCase })
	for _, failure := range failures {
		test := cmp.Or(caseOf(failure, cases), a.caseInTrace(failure))
		a.failed[test]++

		var s *symptom
		hasEnoughSubtests := test != nil && a.failed[test] > maxSubtests
		if len(a.symptoms) < maxSymptoms && !hasEnoughSubtests {
			s = a.newSymptom(failure, test)
			a.symptoms = append(a.symptoms, s)
		}
		a.symptomOf = append(a.symptomOf, s)
		a.testOf = append(a.testOf, test)
	}
}

// caseInTrace returns the innermost test that a failure's trace runs through, or nil.
func (p *program) caseInTrace(failure cilog.Failure) *unit {
	for _, place := range failure.Trace {
		if frame := p.sources[place.File].at(place.Line).unit; frame.isCase {
			return frame
		}
	}
	return nil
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

		// The longest name fits best, but one in a file of the trace beats any other.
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
	s.printed, _, _ = strings.Cut(failure.Output, "\ngoroutine ")
	if test != nil {
		s.testFile = test.source
	}

	for _, place := range failure.Trace {
		frame := p.sources[place.File].at(place.Line).unit
		s.frames = append(s.frames, frame)

		// A place without a line is the test's own file.
		namesTestFile := place.Line == 0 || s.testFile == nil
		if frame.inTests && namesTestFile {
			s.testFile = frame.source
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
	if s.testFile != nil && !s.testFile.isGo {
		for _, u := range s.testFile.units {
			isFixture := u.kind == fileKind || u.kind == typeKind || fixtureName().MatchString(u.name)
			if isFixture && u.inTests && !u.isCase {
				starts = append(starts, call{u, aroundTest})
			}
		}
	}
	return starts
}

var (
	fixtureName = lazy.Regexp(`(?i)^(?:set_?up|before|init)`)
	// stackFrame is a line of a JVM's, .NET's or JavaScript's stack.
	stackFrame = lazy.Regexp(`^\s+at \S`)
	// assertionClass is the same whatever went wrong.
	assertionClass = lazy.Regexp(`[\w.]*(?:Assertion\w*Error|ComparisonFailure)`)
)

func (s *symptom) findWords() {
	// The runtime's own words are the same for every crash.
	own, _, _ := strings.Cut(s.printed, "panic: runtime error:")

	var fields []string
	for line := range strings.Lines(assertionClass().ReplaceAllString(own, "")) {
		if stackFrame().MatchString(line) {
			continue
		}
		// The name of a file of code is a place, and no word.
		for field := range strings.FieldsSeq(line) {
			if file, _, _ := strings.Cut(field, ":"); !IsCode(strings.Trim(file, `",`)) {
				fields = append(fields, field)
			}
		}
	}
	s.words = distinctWords(strings.Join(fields, " "))

	s.titleWords = slices.DeleteFunc(distinctWords(s.Test), func(word string) bool { return word == "test" })
	s.nameWords = s.titleWords
	if s.testFile != nil {
		s.nameWords = distinctWords(s.Test + " " + s.testFile.whole.name)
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
func (s *symptom) crashed() bool { return len(s.printed) < len(s.Output) }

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
	isInOutput := strings.Contains(name, ".") && strings.Contains(s.printed, name)
	return isInOutput || strings.HasSuffix(s.Test, "/"+u.name)
}

func (s *symptom) isNamedAfter(file *source) bool {
	return s.testFile != nil && s.testFile.whole.name == file.whole.name
}

// title names a failure in a sentence.
func (s *symptom) title() string { return cmp.Or(s.Test, "the error") }
