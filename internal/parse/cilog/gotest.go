package cilog

import (
	"maps"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"provenance/internal/base/lazy"
)

func goTestMarks() []mark {
	return []mark{
		prefixed(` +(\S+)$`, testRuns, "=== RUN", "=== CONT", "=== NAME"),
		prefixed(``, sectionEnds, "=== PAUSE"),
		prefixed(`(\S+)`, goTestPassed, "--- PASS: "),
		prefixed(`(\S+)`, goTestSkipped, "--- SKIP: "),
		prefixed(`(\S+)`, goTestFailed, "--- FAIL: "),
		prefixed(``, goCrash, "panic: ", "fatal error: "),
		prefixed(`$`, goTimeout, "running tests:"),
		prefixed(`\s+(\S+)\s+(?:\d+\.\d+s|\(cached\)|\[\w+ failed\])`, goPackageEnds, "FAIL", "ok"),
		prefixed(`([\w.-]+(?:/[\w.-]+)+)(?: \[.*\])?$`, directoryChanges, "# "),
	}
}

// A goRun is the tests since the last package ended. Only its own end says which package they are in.
type goRun struct {
	failed []*section
	// passed has, for each test that has failed somewhere before, those failures.
	passed map[string][]*section
	// inJSON is true while the line is from "go test -json", which names the package every time.
	inJSON bool
}

func goTestFailed(r *plainReader, groups []string) bool {
	s := r.fail(groups[1])
	s.isIndented = strings.HasPrefix(groups[1], "Test")
	r.awaitPackage(s)
	return true
}

func goTestPassed(r *plainReader, groups []string) bool {
	if r.goRun.inJSON {
		return testPassed(r, groups)
	}

	name := groups[1]
	r.forget(name)
	if earlier := r.found.byName[name]; len(earlier) > 0 {
		if r.goRun.passed == nil {
			r.goRun.passed = map[string][]*section{}
		}
		r.goRun.passed[name] = earlier
	}
	return true
}

func goTestSkipped(r *plainReader, groups []string) bool {
	r.forget(groups[1])
	return true
}

// goCrash starts a stack, which is the running test's if there is one.
func goCrash(r *plainReader, _ []string) bool {
	if !r.inTest() {
		r.current = &section{testID: r.id("")}
	}
	r.start(r.current).crashed()
	r.awaitPackage(r.current)
	return false
}

// goTimeout is followed by the tests that were running.
func goTimeout(r *plainReader, _ []string) bool {
	if s := r.current; s != nil && s.name == "" {
		r.continued = func(text string) bool {
			s.name, _, _ = strings.Cut(text, " ")
			return true
		}
	}
	return false
}

func (r *plainReader) awaitPackage(s *section) {
	if r.goRun.inJSON {
		s.directory = r.scope
	} else if len(r.goRun.failed) < maxSections {
		r.goRun.failed = append(r.goRun.failed, s)
	}
}

func goPackageEnds(r *plainReader, groups []string) bool {
	goPackage := groups[1]
	testsPassed := strings.HasPrefix(groups[0], "ok") && !strings.Contains(groups[0], "[no tests to run]")
	if testsPassed {
		// What the package's tests printed was no failure, whatever it looked like.
		for _, s := range r.goRun.failed {
			s.isDiscarded = s.isDiscarded || s.name == ""
		}
		r.found.scopePassed(r.id("").job, goPackage)
		r.found.toolPassed()
	}
	r.endGoPackage(goPackage)
	return true
}

// endGoPackage is also called, with no name, at the end of the log.
func (r *plainReader) endGoPackage(goPackage string) {
	if goPackage != "" {
		for _, s := range r.goRun.failed {
			s.directory = goPackage
			s.scope = goPackage
		}
	}

	for _, earlier := range r.goRun.passed {
		for _, s := range earlier {
			if s.scope == goPackage && s.job == r.id("").job {
				s.passedLater = true
			}
		}
	}

	maps.DeleteFunc(r.running, func(id testID, _ *section) bool { return id.scope == r.scope })
	r.goRun = goRun{}
	r.current = nil
	r.directory = ""
}

// readGoJSON unwraps a line of "go test -json", and reports whether it was one.
func (r *plainReader) readGoJSON(line string) bool {
	isEvent := func(start string) bool { return strings.HasPrefix(line, start) }
	if !slices.ContainsFunc([]string{`{"Time":`, `{"ImportPath":`, `{"Action":`}, isEvent) {
		return false
	}

	var event struct{ Action, Package, Test, Output string }
	if json.Unmarshal([]byte(line), &event) != nil || event.Action == "" {
		return false
	}
	if event.Output == "" {
		return true
	}

	outer := r.scope
	r.scope = event.Package
	r.goRun.inJSON = true

	isCurrent := r.current != nil && r.current.scope == event.Package && strings.HasPrefix(r.current.name, event.Test)
	if event.Test != "" && !isCurrent {
		r.current = r.sectionOf(event.Test)
	}

	output, _ := clean(strings.TrimSuffix(event.Output, "\n"))
	r.read(output)
	r.scope = outer
	r.goRun.inJSON = false
	return true
}

var (
	goProgress = lazy.Regexp(`^\s*(?:=== (?:RUN|PAUSE|CONT|NAME) |--- FAIL: )`)
	goLogEntry = lazy.Regexp(`^\s+\S+\.go:\d+:(?: |$)`)
	complaint  = lazy.Regexp(`(?i)\b(?:want(?:ed)?|(?:un)?expect(?:ed)?|mismatch|should|Error Trace)\b| != `)
)

// goFailureStart returns the line at which a Go test's output stops being mere logging. t.Log and t.Error
// print alike, so it takes a panic, or the first entry that reads as a complaint, or else the last entry.
func goFailureStart(lines []string) int {
	if !slices.ContainsFunc(lines, goLogEntry().MatchString) {
		return 0
	}
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "panic: ") }); i >= 0 {
		return i
	}

	entry := -1
	for i, line := range lines {
		if goLogEntry().MatchString(line) {
			entry = i
		}
		if entry >= 0 && complaint().MatchString(line) {
			break
		}
	}
	return entry
}
