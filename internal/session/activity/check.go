package activity

import (
	"slices"
	"strconv"
	"strings"

	"provenance/internal/parse/cilog"
	"provenance/internal/parse/shell"
	"provenance/transcript"
)

// Outcome is how a check went.
type Outcome string

// The outcomes. Passed means that the check was seen to pass.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Unknown Outcome = "unknown"
)

// Check is a call that ran tests, a build or a linter.
type Check struct {
	Step
	Command string
	// Parts are those of its commands that are checks. There is at least one.
	Parts    []CheckPart
	Outcome  Outcome
	ExitCode int
	// Unfinished is true when the transcript has no result.
	Unfinished bool
	// Summary is the part of a failed check's output that says most.
	Summary string
	// Stashed is true if it ran while the work in progress was stashed, and so says nothing of that work.
	Stashed bool
	// ThenEdits has the paths of the files that the same call edited afterwards.
	ThenEdits []string
}

// Kind is that of the part that proves most: a test, else a build, else a linter.
func (c Check) Kind() Kind {
	for _, kind := range []Kind{Test, Build} {
		if slices.ContainsFunc(c.Parts, func(part CheckPart) bool { return part.Kind == kind }) {
			return kind
		}
	}
	return Lint
}

// Label returns the check's own commands, without the rest of the call. Those of its Kind come first.
func (c Check) Label() string {
	var main, rest []string
	kind := c.Kind()
	for _, part := range c.Parts {
		if part.Kind == kind {
			main = append(main, part.Text)
		} else {
			rest = append(rest, part.Text)
		}
	}
	return strings.Join(slices.Compact(append(main, rest...)), "; ")
}

// Precedes reports whether an edit was made after the check began.
func (c Check) Precedes(edit *Edit) bool {
	if edit.Session.ID == c.Session.ID && edit.Seq == c.Seq {
		return slices.Contains(c.ThenEdits, edit.Path)
	}
	return edit.Time > c.Time || !edit.UpTo(c.Step)
}

const maxSummaryBytes = 300

// Check returns the check that an event ran, if it ran one. Its Step is left zero.
func (r Rules) Check(event transcript.Event) (Check, bool) {
	if event.Command == "" || !event.Ran() {
		return Check{}, false
	}
	return r.check(event, commandsOf(event))
}

// addCheck records a call as a check or, if it may have been one, as another run. editedBy has each command's files.
func (r *Recorder) addCheck(step Step, event transcript.Event, commands []shell.Command, editedBy [][]string) {
	check, isCheck := r.rules.check(event, commands)
	if !isCheck {
		if at := slices.IndexFunc(commands, mayCheck); at >= 0 {
			r.addOther(step, commands[at].Text)
		}
		return
	}

	check.Step = step
	for i := len(commands) - 1; i >= 0 && !r.rules.isCheck(commands[i]); i-- {
		check.ThenEdits = append(check.ThenEdits, editedBy[i]...)
	}
	r.Checks = append(r.Checks, check)
}

func (r Rules) check(event transcript.Event, commands []shell.Command) (Check, bool) {
	run := checkRun{event: event}
	for _, command := range commands {
		if r.isCheck(command) {
			run.checks = append(run.checks, command)
			run.othersFollow = false
		} else if command.Decisive && !slices.Contains(neverFail, command.Program()) {
			run.othersFollow = true
		}
	}
	if len(run.checks) == 0 {
		return Check{}, false
	}

	run.verdict = cilog.VerdictOf(event.Output)
	run.parts = partsOf(run.checks, event.Directory, run.verdict)
	check := Check{
		Command: cut(event.Command, maxCommandBytes), Parts: run.parts, Outcome: run.outcome(),
		ExitCode: event.ExitCode, Unfinished: event.Running(),
	}
	if check.Outcome == Failed {
		check.Summary = cut(run.summary(), maxSummaryBytes)
	}
	return check, true
}

// neverFail are the programs that a failing exit code is not put down to.
var neverFail = []string{"", "echo", "printf", "true", "tail", "head", "tee", "cat"}

// checkRun is a call with the checks among its commands.
type checkRun struct {
	event   transcript.Event
	checks  []shell.Command
	parts   []CheckPart
	verdict cilog.Verdict
	// othersFollow is true if a command after the last check may have given the exit code.
	othersFollow bool
}

func (c checkRun) outcome() Outcome {
	allDecisive := !slices.ContainsFunc(c.checks, func(check shell.Command) bool { return !check.Decisive })
	exitedWell := !c.event.Failed && !c.event.Running() && !c.event.ExitUnknown
	exitProvesSuccess := exitedWell && allDecisive

	switch {
	case c.verdict.Failure != "" && c.verdict.Passes && exitProvesSuccess:
		return Unknown // a test may have been run again, or have printed another program's output
	case c.verdict.Failure != "":
		return Failed
	case exitProvesSuccess:
		return Passed
	case c.event.Running() || c.wasStopped():
		return Unknown
	case c.event.Failed && c.checks[len(c.checks)-1].Decisive && !c.othersFollow:
		return Failed
	case c.event.Failed && len(c.checks) > 1:
		return Unknown // the success that the output shows may be that of another of them
	case c.mayShowOnlyOthers():
		return Unknown
	case c.verdict.Passes && !slices.ContainsFunc(c.checks, c.mayHideFailure):
		return Passed
	default:
		return Unknown
	}
}

// mayShowOnlyOthers reports whether the success in the output may be a linter's or a build's, and not the tests'.
func (c checkRun) mayShowOnlyOthers() bool {
	isTest := func(part CheckPart) bool { return part.Kind == Test }
	isOther := func(part CheckPart) bool { return part.Kind != Test }
	return !c.verdict.Tested && slices.ContainsFunc(c.parts, isTest) && slices.ContainsFunc(c.parts, isOther)
}

// wasStopped reports whether a timeout or a signal ended the call.
func (c checkRun) wasStopped() bool {
	const timedOut, interrupted, killed, terminated = 124, 130, 137, 143
	if slices.Contains([]int{-1, timedOut, interrupted, killed, terminated}, c.event.ExitCode) {
		return true
	}

	hasNoCode := c.event.ExitCode == 0 && (c.event.Failed || c.event.ExitUnknown)
	isInOutput := func(word string) bool { return strings.Contains(c.event.Output, word) }
	return hasNoCode && slices.ContainsFunc([]string{"timed out", "nterrupted", "aborted", "cancelled"}, isInOutput)
}

// mayHideFailure reports whether a filter may have dropped the lines that report a failure. Tools
// sum up at the end, so tail keeps them.
func (c checkRun) mayHideFailure(check shell.Command) bool {
	isRedirected := slices.ContainsFunc(check.Redirects, func(redirect shell.Redirect) bool {
		return redirect.Mode == shell.Errors
	})
	if isRedirected && !c.verdict.SumsUp {
		return true
	}

	return slices.ContainsFunc(check.Filters, func(args []string) bool {
		filter := shell.Command{Args: args}
		words := strings.ToLower(strings.Join(args, " "))

		switch filter.Program() {
		case "tail", "tee", "cat":
			return false
		case "head":
			return strings.Count(strings.TrimRight(c.event.Output, "\n"), "\n")+1 >= linesKept(args)
		case "grep", "egrep", "rg":
			isInverted := strings.Contains(words, " -v")
			return !c.verdict.SumsUp && strings.Contains(words, "fail") == isInverted
		default:
			return true
		}
	})
}

// linesKept returns how many lines head lets through.
func linesKept(args []string) int {
	for _, arg := range args[1:] {
		if count, err := strconv.Atoi(strings.TrimLeft(arg, "-n")); err == nil {
			return count
		}
		if strings.HasPrefix(arg, "-c") {
			return 0
		}
	}
	return 10
}

func (c checkRun) summary() string {
	if c.verdict.Failure == "" {
		return cilog.Complaint(c.event.Output)
	}
	return strings.TrimSpace(c.verdict.Failure + "  " + c.verdict.Detail)
}
