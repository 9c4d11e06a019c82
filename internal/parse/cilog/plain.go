package cilog

import (
	"maps"
	"strings"
)

const (
	// maxRunning bounds the tests whose output is kept while their outcome is unknown.
	maxRunning = 500
	maxRecent  = 200
)

// A plainReader sorts the lines of a log into sections, one a failure.
type plainReader struct {
	found *findings
	// current takes the next lines, and is nil between failures. last is the latest failure's.
	current, last *section
	running       map[testID]*section
	// continued, if set, is offered the next line first. It serves headings of several lines.
	continued func(text string) (used bool)
	// recent has the last lines since a mark.
	recent []string

	// job, environment and scope tell apart the tests that have the same name.
	job, environment, scope string
	// class is that of the tests that follow, for a tool that gives it only once.
	class     string
	directory string
	part      part
	// heading is the last line that was not indented, and indented is true of the line being read.
	heading  string
	indented bool

	goRun goRun
}

func newPlainReader(found *findings) *plainReader {
	return &plainReader{found: found, running: map[testID]*section{}}
}

// readRaw reads a line as the log has it.
func (r *plainReader) readRaw(raw string) {
	line, job := clean(raw)
	if job != "" {
		r.job = job
	}

	line = r.withoutAnnotation(line)
	if !r.readGoJSON(line) {
		r.read(line)
	}
}

func (r *plainReader) read(line string) {
	text := strings.TrimLeft(line, " \t")
	r.indented = text != line

	if continued := r.continued; continued != nil && text != "" {
		r.continued = nil
		if continued(text) {
			return
		}
	}

	if r.applyMark(text) {
		r.recent = r.recent[:0]
	} else {
		r.readOutput(line)
	}
	if text != "" && !r.indented {
		r.heading = line
	}
}

// readOutput takes a line that is no mark.
func (r *plainReader) readOutput(line string) {
	if len(r.recent) == maxRecent {
		r.recent = append(r.recent[:0], r.recent[maxRecent/2:]...)
	}
	r.recent = append(r.recent, line)

	atMargin := line != "" && !r.indented
	endsAtMargin := r.current != nil && r.current.isIndented && !r.current.hasCrash
	if atMargin && endsAtMargin {
		r.current = nil
	}

	// A test's output may have no end mark, but an error at the margin is the next tool's.
	inTest := r.inTest()
	mayInterruptTest := inTest && atMargin && !r.current.quotesTools
	if !inTest || mayInterruptTest {
		found := r.diagnostic(line)
		counts := found != nil && (!inTest || found.grade == certain)
		if counts {
			r.found.add(found)
			r.current = nil
		}
	}

	if r.current != nil {
		r.current.add(line)
	}
}

func (r *plainReader) inTest() bool { return r.current != nil && r.current.grade != doubtful }

func (r *plainReader) id(name string) testID {
	return testID{job: r.job + r.environment, scope: r.scope, name: name}
}

// sectionOf returns the output of a test that is running.
func (r *plainReader) sectionOf(name string) *section {
	id := r.id(name)
	if r.running[id] == nil {
		if len(r.running) == maxRunning {
			r.forgetRunning()
		}
		r.running[id] = &section{testID: id}
	}
	return r.running[id]
}

// forgetRunning makes room. Go gives the outcomes of subtests only after the last, and most print nothing.
func (r *plainReader) forgetRunning() {
	maps.DeleteFunc(r.running, func(_ testID, s *section) bool { return len(s.lines) == 0 })
	if len(r.running) > maxRunning/2 {
		r.found.forgotten = true
		clear(r.running)
	}
}

// forget drops the output of a test that did not fail, even if it looked like a crash.
func (r *plainReader) forget(name string) {
	if s := r.running[r.id(name)]; s != nil {
		s.isDiscarded = true
		delete(r.running, r.id(name))
	}
	r.current = nil
}

// fail records a failed test, and gives it the next lines.
func (r *plainReader) fail(name string) *section {
	s := r.sectionOf(name)
	delete(r.running, r.id(name))
	return r.start(s)
}

// list records a test that a summary names.
func (r *plainReader) list(name string) *section {
	s := &section{testID: r.id(name), grade: listed, directory: r.directory}
	r.found.add(s)
	r.current = nil
	return s
}

// start records a failure, and gives it the next lines.
func (r *plainReader) start(s *section) *section {
	if s.directory == "" {
		s.directory = r.directory
	}
	r.found.add(s)

	r.current = s
	if s.grade == certain {
		r.last = s
	}
	return s
}
