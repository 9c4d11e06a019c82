package resolver

import (
	"slices"

	"provenance/internal/session/activity"
)

// Outcome is how a check went.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed" // it was seen to pass
	Failed  Outcome = "failed"
	Unknown Outcome = "unknown" // it has no result, or its exit code was hidden and its output does not say
)

// Check is the run of a test or build command.
type Check struct {
	Step
	Command string  `json:"command"`
	Outcome Outcome `json:"outcome"`
	// Failed is true with the outcome Failed, whatever the exit code was.
	Failed   bool `json:"failed"`
	ExitCode int  `json:"exitCode,omitempty"`
	// Unfinished is true when the transcript has no result.
	Unfinished bool `json:"unfinished,omitempty"`
	// Summary is the part of a failed check's output that says most.
	Summary string `json:"summary,omitempty"`
}

const maxChecks = 3

// IsCheck reports whether a shell command runs tests, a build or a linter.
func IsCheck(command string) bool { return activity.Rules{}.IsCheck(command) }

func (l *tracedLink) describeChecks(commit *tracedCommit) {
	checks := l.activity.ChecksUpTo(l.end)
	for _, check := range slices.Backward(checks) {
		wasRunAgain := slices.ContainsFunc(l.Checks, func(later Check) bool { return later.Command == check.Command })
		if !wasRunAgain && len(l.Checks) < maxChecks {
			l.Checks = slices.Insert(l.Checks, 0, checkOf(check))
		}
	}
	if len(checks) == 0 {
		return
	}

	last := checks[len(checks)-1]
	for file, edit := range commit.lastEdits[l.Root.ID] {
		if !edit.UpTo(last.Step) {
			l.Unchecked = append(l.Unchecked, file)
		}
	}
	slices.Sort(l.Unchecked)
}

func checkOf(check activity.Check) Check {
	return Check{
		Step:     stepOf(check.Step),
		Command:  check.Command,
		Outcome:  Outcome(check.Outcome),
		Failed:   check.Outcome == activity.Failed,
		ExitCode: check.ExitCode, Unfinished: check.Unfinished, Summary: check.Summary,
	}
}
