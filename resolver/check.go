package resolver

import (
	"slices"

	"provenance/internal/session/activity"
)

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
