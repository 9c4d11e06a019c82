package cilog

import (
	"fmt"
	"slices"
)

// A grade says how sure it is that a finding failed the job.
type grade int

const (
	certain  grade = iota
	listed         // a name in a summary, which counts unless the test also has a section
	doubtful       // a logged exception, which counts if there is nothing else and nothing is seen to pass
	mild           // a warning, which counts if there is nothing else and something is seen to fail
)

// maxSections bounds the memory of each grade. It is above maxFailures, since tools repeat themselves.
const maxSections = 3 * maxFailures

// A testID is the same for two runs of one test, and differs between the jobs of a matrix.
type testID struct {
	job, scope, name string
}

// findings collects what may be a log's failures.
type findings struct {
	files    *Files
	sections [mild + 1][]*section
	byName   map[string][]*section
	// flaky has the tests that their tool calls so.
	flaky map[testID]bool
	signs signs

	omitted int
	// forgotten is true if the output of a test was dropped before its outcome was known.
	forgotten bool
	warnings  []string
}

// signs are what the log has said so far of how the run went.
type signs struct {
	toolPassed, toolFailed bool
	jobPassed, jobFailed   bool
	// annotated is true once GitHub has tagged a line as an error.
	annotated bool
}

func newFindings(files *Files) *findings {
	return &findings{files: files, byName: map[string][]*section{}, flaky: map[testID]bool{}}
}

func (f *findings) warn(format string, arguments ...any) {
	f.warnings = append(f.warnings, fmt.Sprintf(format, arguments...))
}

func (f *findings) add(s *section) {
	// What a job logs after it has failed is not why it did.
	isCleanUp := s.grade >= doubtful && f.signs.jobFailed
	if s.isRecorded || isCleanUp {
		return
	}
	s.isRecorded = true

	if len(f.sections[s.grade]) == maxSections {
		if s.grade == certain {
			f.omitted++
		}
		return
	}

	f.sections[s.grade] = append(f.sections[s.grade], s)
	if s.name != "" && s.grade <= listed {
		f.byName[s.name] = append(f.byName[s.name], s)
	}
}

// passed notes a run of a test that went well.
func (f *findings) passed(id testID) {
	for _, s := range f.byName[id.name] {
		if s.testID == id {
			s.passedLater = true
		}
	}
}

// scopePassed notes a run of a whole file or package that went well.
func (f *findings) scopePassed(job, scope string) {
	for _, sections := range f.sections[:doubtful] {
		for _, s := range sections {
			if s.name != "" && s.job == job && s.scope == scope {
				s.passedLater = true
			}
		}
	}
}

func (f *findings) declareFlaky(id testID) {
	if f.flaky[id] || len(f.flaky) == maxSections {
		return
	}
	f.flaky[id] = true

	// The log may have nothing else about it.
	if !slices.ContainsFunc(f.byName[id.name], func(s *section) bool { return s.testID == id }) {
		f.add(&section{testID: id, grade: listed})
	}
}

func (f *findings) toolPassed() {
	f.signs.toolPassed = true
	f.dropHarmless()
}

// dropHarmless forgets the exceptions and warnings so far, unless they may be why something failed.
func (f *findings) dropHarmless() {
	if !f.signs.toolFailed && !f.signs.jobFailed {
		f.sections[doubtful] = nil
		f.sections[mild] = nil
	}
}
