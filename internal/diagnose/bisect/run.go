package bisect

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/diagnose/rank"
	"provenance/internal/parse/cilog"
)

// exitSkip is how a command says that a commit cannot be tested, as to git bisect run.
const exitSkip = 125

// A run is one execution of the user's command, with its failures indexed.
type run struct {
	execution
	// obstacle says why the command tested nothing, if that is so.
	obstacle string
	// isFocused is true if only the failing tests were asked for.
	isFocused bool
	// buildsFirst is true of a runner that reports every build error, whatever tests fail.
	buildsFirst bool
	// failed has the failures by their keys, and retried the keys of the tests that passed on a second try.
	failed  map[string]cilog.Failure
	retried map[string]bool
	// blockers are the keys of those failures that may have kept other tests from running.
	blockers []string
}

func newRun(done execution) *run {
	r := &run{execution: done, failed: map[string]cilog.Failure{}, retried: map[string]bool{}}
	switch {
	case done.startErr != nil:
		r.obstacle = "the command cannot be started: " + done.startErr.Error()
	case done.exitCode == exitSkip:
		r.obstacle = fmt.Sprint("the command exits with ", exitSkip)
	case r.succeeded():
		// Passing tests can print what looks like a failure.
		r.Failures = nil
	}

	for _, failure := range slices.Backward(r.Failures) {
		r.failed[keyOf(failure)] = failure
		r.failed[placedKeyOf(failure)] = failure
		if isBlocker(failure) {
			r.blockers = append(r.blockers, keyOf(failure))
		}
	}
	for _, test := range r.Flaky {
		r.retried[keyOf(test)] = true
		r.retried[placedKeyOf(test)] = true
	}
	return r
}

func (r *run) succeeded() bool { return r.obstacle == "" && r.exitCode == 0 && !r.timedOut }

func (r *run) shows(key string) bool {
	_, found := r.failed[key]
	return found
}

// foundNoTests is true of Python's runners, which alone take it for an error when a project has no tests yet.
func (r *run) foundNoTests() bool {
	return r.exitCode == 5 && strings.Contains(strings.ToLower(r.ending), "no tests ran")
}

// lacksProgram is true of the exit codes by which a shell says that it cannot start a program.
func (r *run) lacksProgram() bool { return r.exitCode == 126 || r.exitCode == 127 }

// summary says in a few words how the run went.
func (r *run) summary() string {
	switch {
	case r.obstacle != "":
		return "skipped: " + r.obstacle
	case r.succeeded():
		return "passes"
	case r.timedOut || len(r.Failures) == 0:
		return r.complaint()
	}
	return "fails: " + r.failureNames()
}

// failureNames names the first failure, and counts the others.
func (r *run) failureNames() string {
	names := nameOf(r.Failures[0])
	if more := len(r.Failures) - 1; more > 0 {
		names += fmt.Sprintf(" and %d more", more)
	}
	return names
}

func nameOf(failure cilog.Failure) string {
	return cmp.Or(failure.Test, failure.Message, failure.Where())
}

// complaint says how a program failed whose output is not recognised.
func (e execution) complaint() string {
	switch {
	case e.startErr != nil:
		return e.startErr.Error()
	case e.timedOut:
		return "times out"
	}

	text := fmt.Sprint("exits with ", e.exitCode)
	if e.exitCode < 0 {
		text = "is ended by a signal"
	}
	if line := cilog.Complaint(e.ending); line != "" {
		text += ": " + line
	}
	return text
}

// keyOf is the same for a failure on every commit, though its line and the values in its message change.
func keyOf(failure cilog.Failure) string {
	if failure.Test != "" {
		return failure.Test
	}
	if kind := exceptionKind().FindString(failure.Message); kind != "" {
		return failure.File + "\x00" + kind
	}
	return failure.File + "\x00" + number().ReplaceAllString(failure.Message, "")
}

// placedKeyOf also tells apart the tests of one name in several files, or in several packages of Go.
func placedKeyOf(failure cilog.Failure) string {
	// A crash is reported in the code, and the test is further out in its trace.
	home := failure.File
	for _, place := range failure.Trace {
		if rank.IsTest(place.File) {
			home = place.File
		}
	}

	if path.Ext(home) == ".go" {
		home = path.Dir(home)
	}
	return keyOf(failure) + "\x00" + home
}

// gistOf returns the words of a message that stay the same when values, lines and directories change.
func gistOf(message string) string {
	const mostWords = 10

	words := slices.DeleteFunc(strings.Fields(message), func(word string) bool {
		return strings.ContainsAny(word, `0123456789/\`)
	})
	return strings.Join(words[:min(len(words), mostWords)], " ")
}

// isBlocker is true of a build error, a file of tests that does not load, and a crash of the test program.
func isBlocker(failure cilog.Failure) bool {
	return failure.Test == "" || rank.IsCode(failure.Test) || doesNotLoad().MatchString(failure.Output)
}

var (
	exceptionKind = lazy.Regexp(`^[\w.]*(?:Error|Exception)\b`)
	number        = lazy.Regexp(`0x[[:xdigit:]]+|\d+`)
	doesNotLoad   = lazy.Regexp(
		`(?m:^(?:panic|fatal error): )`,
		`\b(?:Syntax|Indentation|Import|ModuleNotFound|Load)Error\b`,
		`Cannot find (?:module|package)`,
		`failed to run`,
	)
	lacksModule = lazy.Regexp(`\bModuleNotFoundError\b|Cannot find (?:module|package)|cannot load such file`)
)
