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
	Command  string
	Outcome  Outcome
	ExitCode int `json:",omitempty"`
	// Unfinished is true when the transcript has no result.
	Unfinished bool `json:",omitempty"`
	// Summary is the part of a failed check's output that says most.
	Summary string `json:",omitempty"`
}

const maxSummaryBytes = 300

// Check returns the check that an event ran, if it ran one. Its Step is left zero.
func (r Rules) Check(event transcript.Event) (Check, bool) {
	if event.Command == "" || event.Refused {
		return Check{}, false
	}
	return r.check(event, shell.Parse(event.Command))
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
	check := Check{
		Command: cut(event.Command, maxCommandBytes), Outcome: run.outcome(),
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
	case c.verdict.Passes && !slices.ContainsFunc(c.checks, c.mayHideFailure):
		return Passed
	default:
		return Unknown
	}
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
