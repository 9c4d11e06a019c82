package bisect

import (
	"bufio"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"provenance/internal/base/lazy"
)

// An outcome is what one or more runs on the same files show of one failure.
type outcome int

const (
	notRun     outcome = iota
	untestable         // the test may not have run
	absent             // the test was carried to a commit, and does not build there
	passes
	differs // the test fails, in another way
	fails
	varies
)

// outcomeIn judges one run. all are the runs so far, on any files.
func (t target) outcomeIn(r *run, all []*run) outcome {
	switch {
	case r.obstacle != "":
		return untestable
	case t.unrecognised != nil:
		return t.outcomeByExitCode(r)
	case r.shows(t.key) && (t.hasAnyMessage || gistOf(r.failed[t.key].Message) == t.gist):
		return fails
	case r.shows(t.key):
		return differs
	case r.retried[t.key]:
		return varies
	case (r.succeeded() || r.foundNoTests()) && !r.isFocused, t.isSeenToPass(r):
		return passes
	case r.timedOut:
		return untestable
	case r.isFocused && len(r.blockers) == 0:
		return notRun // it may have another name there, so it takes the whole command
	case r.isFocused || len(r.Failures) == 0:
		return untestable
	case r.buildsFirst && !t.isNamedTest() && len(r.blockers) == 0:
		return passes
	}

	// Any other failure may have kept the test from running, unless the two have been seen together.
	for _, failure := range r.Failures {
		showsBoth := func(other *run) bool { return other.shows(t.key) && other.shows(keyOf(failure)) }
		if !slices.ContainsFunc(all, showsBoth) {
			return untestable
		}
	}
	return passes
}

// outcomeByExitCode judges a run for a failure that no output names.
func (t target) outcomeByExitCode(r *run) outcome {
	first := t.unrecognised
	endsOtherwise := r.timedOut != first.timedOut || r.lacksProgram() != first.lacksProgram()
	doesNotBuild := slices.ContainsFunc(r.blockers, func(key string) bool { return !first.shows(key) })
	cameToItsEnd := !r.timedOut && len(r.Failures) > 0 && !doesNotBuild
	saysTheSame := t.hasAnyMessage || gistOf(r.complaint()) == gistOf(first.complaint())

	switch {
	case r.succeeded():
		return passes
	case first.timedOut && cameToItsEnd:
		return passes // the hang is gone, whatever else fails
	case endsOtherwise || doesNotBuild:
		return untestable
	case r.timedOut || (r.exitCode == first.exitCode && saysTheSame):
		return fails
	}
	return differs
}

// outcomeOf judges several runs on the same files, and counts those that tell something.
func (t target) outcomeOf(runs, all []*run) (result outcome, conclusive int) {
	for _, r := range runs {
		found := t.outcomeIn(r, all)
		if conclusive > 0 && found >= passes && (found == passes) != (result == passes) {
			found = varies
		}
		if found >= passes {
			conclusive++
		}
		result = max(result, found)
	}
	return result, conclusive
}

// messageIn returns what a run says of the failure.
func (t target) messageIn(r *run) string {
	if t.unrecognised == nil && r.shows(t.key) {
		return r.failed[t.key].Message
	}
	return r.summary()
}

// summaryOf says in a few words what a run shows of this failure.
func (t target) summaryOf(r *run, all []*run) string {
	switch found := t.outcomeIn(r, all); {
	case found == notRun:
		return "does not run " + nameOf(t.Failure)
	case r.obstacle != "" || r.succeeded():
		return r.summary()
	case found == untestable && len(r.Failures) > 0 && !r.timedOut:
		return "skipped: " + r.failureNames()
	case found == untestable:
		return "skipped: " + r.complaint()
	case t.unrecognised != nil:
		return r.summary()
	case found == fails:
		return "fails: " + nameOf(t.Failure)
	case found == differs:
		return "fails in another way: " + t.messageIn(r)
	}
	return "passes: " + nameOf(t.Failure)
}

var (
	passMark = lazy.Regexp(`--- PASS: |^(?:ok|PASS|PASSED|✓|✔|√)\s|\sPASSED\b| \.\.\. ok$|\.py \.+(?: +\[ *\d+%\])?$`)
	skipMark = lazy.Regexp(`(?i) # (?:skip|todo)|\[no tests? `)
)

// passLinesIn stops at a limit or at an endless line. A pass that it misses makes a run count for less, never for more.
func passLinesIn(output io.Reader) (lines []string) {
	const mostLines, longestLine = 50_000, 1000

	scanner := bufio.NewScanner(output)
	scanner.Buffer(nil, 16<<20)
	for len(lines) < mostLines && scanner.Scan() {
		if len(scanner.Bytes()) > longestLine {
			continue
		}
		line := strings.TrimSpace(ansi.Strip(scanner.Text()))
		if passMark().MatchString(line) && !skipMark().MatchString(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// isSeenToPass reports whether the output says that the test passed, or its whole file or Go package.
func (t target) isSeenToPass(r *run) bool {
	if !t.isNamedTest() || len(r.passLines) == 0 {
		return false
	}

	// Most runners give a passing test only the last part of its name.
	name := t.Test[strings.LastIndex(t.Test, nameInSource(t.Test)):]
	pattern := `(?:^|[\s:.])` + regexp.QuoteMeta(name) + `(?:$| \(| PASSED| \.\.\. | \d+m?s$)`

	// The name alone may be a namesake's.
	if t.hasNamesake && !r.succeeded() {
		pattern = `^\b$`
	}
	if files := t.testFiles(); len(files) > 0 && !r.isFocused {
		file := files[len(files)-1]
		pattern += `|^(?:(?:PASS|✓) +)?` + regexp.QuoteMeta(file) + `(?:$| \(| \.+(?: |$))`
		if path.Ext(file) == ".go" {
			pattern += `|^ok\s+\S+/` + regexp.QuoteMeta(path.Dir(file)) + `\s`
		}
	}

	says, err := regexp.Compile(pattern) // a name may not be UTF-8
	return err == nil && slices.ContainsFunc(r.passLines, says.MatchString)
}
