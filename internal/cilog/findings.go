package cilog

import (
	"slices"
	"strings"
)

// A grade says how sure it is that a finding failed the job.
type grade int

const (
	certain  grade = iota
	listed         // a name in a summary, which counts unless the test also has a section
	doubtful       // a warning or a logged exception, which counts only if there is nothing else
)

// findings collects a log's failures, each once.
type findings struct {
	files   *Files
	byGrade [doubtful + 1][]Failure
	omitted int
	// forgotten is true if the output of a test was dropped before its outcome was known.
	forgotten bool
	warnings  []string
}

func (f *findings) addSection(s *section) {
	if s.isSuite || f.isFull(s.grade) {
		return
	}
	failure := s.failure(f.files)
	// TAP reports a suite as one more failed test.
	if strings.Contains(failure.Output, "failureType: 'subtestsFailed'") {
		return
	}
	switch {
	case failure.Test == "" && failure.File == "" && s.grade == doubtful:
	case failure.File == "" && failure.Message == "":
		f.add(failure, listed)
	default:
		f.add(failure, s.grade)
	}
}

func (f *findings) add(failure Failure, grade grade) {
	repeats := func(other Failure) bool {
		return other.Test == failure.Test && other.Place == failure.Place && other.Message == failure.Message
	}
	if !slices.ContainsFunc(f.byGrade[grade], repeats) && !f.isFull(grade) {
		f.byGrade[grade] = append(f.byGrade[grade], failure)
	}
}

// isFull also counts the failure that finds no room.
func (f *findings) isFull(grade grade) bool {
	full := len(f.byGrade[grade]) == maxFailures
	if full && grade == certain {
		f.omitted++
	}
	return full
}

func (f *findings) result() []Failure {
	failures := f.byGrade[certain]
	for _, name := range f.byGrade[listed] {
		// In Go, a test fails with its subtests.
		covers := func(other Failure) bool {
			return other.Test == name.Test || strings.HasPrefix(other.Test, name.Test+"/")
		}
		hasSubtest := slices.ContainsFunc(f.byGrade[listed], func(other Failure) bool { return other.Test != name.Test && covers(other) })
		if !hasSubtest && !slices.ContainsFunc(failures, covers) {
			failures = append(failures, name)
		}
	}
	if len(failures) == 0 {
		return f.byGrade[doubtful]
	}
	return failures
}
