package cilog

import (
	"slices"
	"strings"
)

const maxTrace = 40

// A section is what was printed about one failure.
type section struct {
	testID
	grade grade
	lines []string
	size  int
	// captured has what the test itself printed, where the tool keeps that apart. Its places are no trace.
	captured   []string
	inCaptured bool

	// directory is what its paths are relative to.
	directory string
	// declared is the FILE:LINE at which the test starts, and class its class. Neither is where it failed.
	declared, class string
	// diagnosed is where a compiler or linter points, with its message as the only line.
	diagnosed Place

	// isIndented is true of a report that is over at the first line at the margin.
	isIndented bool
	// quotesTools is true of a test that is a program, and whose output may look like a compiler's.
	quotesTools bool
	hasCrash    bool

	// attempt counts from 1, where the tool numbers them.
	attempt     int
	isRecorded  bool
	passedLater bool
	// isDiscarded is true of what turned out to be no failure.
	isDiscarded bool
}

func (s *section) add(line string) {
	if s.size >= maxOutputBytes {
		return
	}

	s.size += len(line) + 1
	if s.inCaptured {
		s.captured = append(s.captured, line)
	} else {
		s.lines = append(s.lines, line)
	}
}

// crashed makes room for the stack, however much the test printed before it.
func (s *section) crashed() {
	if !s.hasCrash {
		s.hasCrash = true
		s.size = 0
	}
}

func (s *section) failure(files *Files) Failure {
	failure := Failure{
		Test:   Cut(withoutCheckoutPath(s.name, files), maxMessageBytes),
		Output: strings.Join(slices.Concat(s.lines, s.captured), "\n"),
	}
	if s.diagnosed.File != "" {
		failure.Place = s.diagnosed
		failure.Trace = []Place{s.diagnosed}
		failure.Message = failure.Output
		return failure
	}

	lines := s.lines[goFailureStart(s.lines):]
	failure.Message = messageIn(lines)
	failure.Trace = s.trace(lines, files)
	if len(failure.Trace) > 0 {
		failure.Place = failure.Trace[0]
	}
	return failure
}

func (s *section) trace(lines []string, files *Files) []Place {
	var trace []Place
	for _, line := range lines {
		trace = append(trace, files.placesIn(line, s.directory)...)
	}
	// Python prints the innermost call last.
	if len(trace) > 0 && strings.HasSuffix(trace[0].File, ".py") {
		slices.Reverse(trace)
	}

	seen := map[Place]bool{}
	trace = slices.DeleteFunc(trace, func(place Place) bool {
		drop := seen[place] || len(seen) >= maxTrace
		seen[place] = true
		return drop
	})

	// The test's own file comes last, and without a line only if nothing else names it.
	own := files.placesIn(s.declared, s.directory)
	if file := files.ofClass(s.class); file != "" && len(own) == 0 {
		own = []Place{{File: file}}
	}
	for _, place := range own {
		covers := func(other Place) bool {
			return other.File == place.File && (other.Line == place.Line || place.Line == 0)
		}
		if !slices.ContainsFunc(trace, covers) {
			trace = append(trace, place)
		}
	}
	return trace
}
