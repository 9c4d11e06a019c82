package cilog

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// maxRunning bounds the tests whose output is kept while their outcome is unknown.
const maxRunning = 500

// A plainReader sorts the lines of a log into sections, one a failure.
type plainReader struct {
	found *findings
	// current takes the next lines, and is nil between failures.
	current *section
	running map[string]*section
	// failed waits for the end of the Go package, which alone says what its paths are relative to.
	failed    []*section
	directory string
	// heading is the last line that was not indented.
	heading string
}

func newPlainReader(found *findings) *plainReader {
	return &plainReader{found: found, running: map[string]*section{}}
}

func (r *plainReader) read(line string) {
	if r.readGoJSON(line) {
		return
	}
	text := strings.TrimLeft(line, " \t")
	if meaning, argument, ok := markOf(text); !ok || !r.obey(meaning, argument, text) {
		r.readOutput(line)
	}
	if text != "" && text == line {
		r.heading = line
	}
}

// readGoJSON unwraps a line of "go test -json".
func (r *plainReader) readGoJSON(line string) bool {
	var event struct{ Action, Test, Output string }
	if !strings.HasPrefix(line, `{"Time":`) && !strings.HasPrefix(line, `{"ImportPath":`) || json.Unmarshal([]byte(line), &event) != nil || event.Action == "" {
		return false
	}
	if event.Output != "" {
		if event.Test != "" && (r.current == nil || !strings.HasPrefix(r.current.test, event.Test)) {
			r.current = r.sectionOf(event.Test)
		}
		r.read(clean(strings.TrimSuffix(event.Output, "\n")))
	}
	return true
}

// obey reports false for a mark that, where it stands, is only output.
func (r *plainReader) obey(meaning meaning, argument, line string) bool {
	switch meaning {
	case testRuns:
		r.current = r.sectionOf(argument)
	case testPassed:
		delete(r.running, argument)
		r.current = nil
	case suiteStarts:
		r.sectionOf(argument).isSuite, r.current = true, nil
	case testFailed:
		r.fail(r.sectionOf(argument))
		delete(r.running, argument)
		r.current.isIndented = strings.HasPrefix(line, "--- FAIL: Test")
	case testListed:
		r.fail(&section{test: argument, grade: listed})
		if file, test, ok := strings.Cut(argument, ".py::"); ok {
			_, message, _ := strings.Cut(line, " - ")
			r.current.test = strings.ReplaceAll(test, "::", ".") // as pytest's heading has it
			r.current.lines = []string{message, declaration + file + ".py:0"}
		}
		r.current = nil
	case crash:
		if r.current == nil || r.current.grade == doubtful {
			r.current = &section{}
		}
		r.fail(r.current)
		r.current.crashed()
		return false
	case strayError:
		if r.current == nil || r.current.grade == doubtful {
			r.fail(&section{grade: doubtful})
		}
		return false
	case packageEnds:
		r.endPackage(argument)
	case directory:
		r.directory, r.current = argument, nil
	case sectionEnds:
		r.current = nil
	}
	return true
}

func (r *plainReader) readOutput(line string) {
	atMargin := line != "" && line[0] != ' ' && line[0] != '\t'
	if atMargin && r.current != nil && r.current.isIndented && !r.current.hasCrash {
		r.current = nil
	}
	inTest := r.current != nil && r.current.grade != doubtful
	// A test's output may have no end mark, but an error at the margin is the next tool's.
	if !inTest || atMargin {
		if failure, grade, ok := r.diagnostic(line); ok && (!inTest || grade == certain) {
			r.found.add(failure, grade)
			r.current = nil
		}
	}
	if r.current != nil {
		r.current.add(line)
	}
}

func (r *plainReader) sectionOf(test string) *section {
	if r.running[test] == nil {
		if len(r.running) == maxRunning {
			r.forgetRunning()
		}
		r.running[test] = &section{test: test}
	}
	return r.running[test]
}

// forgetRunning makes room. Go gives the outcomes of subtests only after the last, and most print nothing.
func (r *plainReader) forgetRunning() {
	maps.DeleteFunc(r.running, func(_ string, s *section) bool { return len(s.lines) == 0 })
	if len(r.running) > maxRunning/2 {
		r.found.forgotten = true
		clear(r.running)
	}
}

func (r *plainReader) fail(failed *section) {
	if len(r.failed) == maxFailures {
		r.flush("")
	}
	if !slices.Contains(r.failed, failed) {
		r.failed = append(r.failed, failed)
	}
	r.current, failed.directory = failed, r.directory
}

func (r *plainReader) endPackage(goPackage string) {
	r.flush(goPackage)
	r.current, r.directory = nil, ""
	clear(r.running)
}

func (r *plainReader) flush(goPackage string) {
	for _, failed := range r.failed {
		if goPackage != "" {
			failed.directory = goPackage
		}
		r.found.addSection(failed)
	}
	r.failed = nil
}
