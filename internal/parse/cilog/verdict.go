package cilog

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"provenance/internal/base/lazy"
)

// Verdict is what the output of a test, build or lint command says of the run as a whole. Only a
// tool's own closing words and diagnostics count, since passing tests print "error" too.
type Verdict struct {
	// Failure is the first line that reports one, and Detail the first after it that says why.
	Failure, Detail string
	// Passes is true if a line reports a success, and no failure is reported after it.
	Passes bool
	// SumsUp is true if such a line is one that would also have told of any failure.
	SumsUp bool
	// Tested is true if a test runner reports on some test. FoundNoTest is true if one only says that it ran none.
	Tested, FoundNoTest bool
}

// VerdictOf reads a command's output.
func VerdictOf(output string) Verdict {
	var v Verdict
	for line := range strings.Lines(output) {
		awaitsDetail := v.Failure != "" && v.Detail == ""
		maySayFailed := hasSign(line, failureSigns)
		if !awaitsDetail && !maySayFailed && !hasSign(line, passSigns) {
			continue
		}
		line = withoutTaskLabel(plain(line))

		switch {
		case maySayFailed && saysFailed(line) && !saysExpected().MatchString(line):
			v.Failure = cmp.Or(v.Failure, line)
			v.Passes = false
			v.Tested = v.Tested || isOfTests(line)
		case saysPassed(line):
			v.Passes = true
			v.SumsUp = v.SumsUp || sumsUp(line)
			isEmpty := testsNothing(line)
			v.FoundNoTest = v.FoundNoTest || isEmpty
			v.Tested = v.Tested || (!isEmpty && isOfTests(line))
		case awaitsDetail && complains().MatchString(line):
			v.Detail = line
		}
	}

	v.FoundNoTest = v.FoundNoTest && !v.Tested
	v.Passes = v.Passes || isOnlyBanner(output)
	return v
}

// isOnlyBanner reports whether a script was started and had nothing to say, which is how compilers and linters pass.
func isOnlyBanner(output string) bool {
	started := false
	for line := range strings.Lines(output) {
		line = plain(line)
		if line == "" {
			continue
		}
		if !banner().MatchString(line) {
			return false
		}
		started = true
	}
	return started
}

// Complaint returns the line that best says why a command failed, for output without a verdict.
func Complaint(output string) string {
	var first string
	for line := range strings.Lines(output) {
		line = plain(line)
		if complains().MatchString(line) {
			return line
		}
		if !banner().MatchString(line) {
			first = cmp.Or(first, line)
		}
	}
	return first
}

// taskLabel is how mise, pnpm and turbo mark the lines of tasks that run side by side.
var taskLabel = lazy.Regexp(`^(?:\[[a-z/][\w:./-]*\]|\S+[ :](?:test|build|lint|check|typecheck)[\w:-]*:) +`)

func withoutTaskLabel(line string) string { return line[len(taskLabel().FindString(line)):] }

// plain returns the start of a line without colour and indentation.
func plain(line string) string {
	const longest = 2000
	return strings.TrimSpace(ansi.Strip(Cut(line, longest)))
}
