package triage

import (
	"cmp"
	"fmt"
	"slices"

	"provenance/internal/session/activity"
)

// A checkRun is a test or build that a session ran.
type checkRun struct {
	activity.Check
	// shown names the failure of the log that its output has too, if any.
	shown string
}

func (a *commitActivity) addRuns(checks []activity.Check, shown shownFailures) {
	for _, check := range checks {
		a.runs = append(a.runs, checkRun{check, shown[check.Session][check.Seq]})
	}
	slices.SortStableFunc(a.runs, func(x, y checkRun) int { return x.Compare(y.Step) })
}

// sawFailureBegin reports whether a failure of the log stood at the commit, and not yet when the work on it started.
func (a *commitActivity) sawFailureBegin() bool {
	// The work starts with its first known edit, or else after the commit before.
	start := a.previousCommit
	edits := slices.DeleteFunc(slices.Clone(a.writers), func(edit *activity.Edit) bool { return edit == nil })
	if len(edits) > 0 {
		start = slices.MinFunc(edits, func(x, y *activity.Edit) int { return x.Compare(y.Step) }).Step
	}

	_, before := standingFailure(a.runs[:a.runsBefore(start)])
	_, after := standingFailure(a.runs)
	return after && !before
}

// runsBefore counts the runs before a step.
func (a *commitActivity) runsBefore(step activity.Step) int {
	count, _ := slices.BinarySearchFunc(a.runs, step, checkRun.Compare)
	return count
}

// check tells what was run between the most suspect edit and the commit.
func (a *commitActivity) check() Check {
	if len(a.trees) == 0 {
		return Check{}
	}

	start := a.previousCommit
	start.Session = nil // no edit is shown, so a run's session must be named
	noCheck := "ran no test or build for this commit"
	if _, edit := a.mostSuspect(); edit != nil {
		start = edit.Step
		noCheck = "ran no test or build after the edit"
	}

	since := a.runs[a.runsBefore(start):]
	if seen, ok := standingFailure(since); ok {
		return seen.toCheck(SawFailure, "committed after seeing "+seen.shown+" fail", start)
	}
	if len(since) == 0 {
		if earlier, wasFailing := standingFailure(a.runs); wasFailing {
			return earlier.toCheck(NeverRan, noCheck+", having seen "+earlier.shown+" fail", start)
		}
		return Check{Outcome: NeverRan, Summary: noCheck}
	}

	switch last := since[len(since)-1]; last.Outcome {
	case activity.Unknown:
		return last.toCheck(Unknown, "the last check before the commit has no known outcome", start)
	case activity.Failed:
		return last.toCheck(Failed, "the last check before the commit failed", start)
	default:
		return last.toCheck(Passed, "the last check before the commit passed", start)
	}
}

// standingFailure returns the last run that showed a failure of the log, unless the same command ran again without it.
func standingFailure(runs []checkRun) (checkRun, bool) {
	for i, r := range slices.Backward(runs) {
		if r.shown != "" {
			isRepeat := func(later checkRun) bool { return later.Command == r.Command }
			return r, !slices.ContainsFunc(runs[i+1:], isRepeat)
		}
	}
	return checkRun{}, false
}

// toCheck ends a summary with the run's step, and its session unless that also made the edit.
func (r checkRun) toCheck(outcome Outcome, summary string, edit activity.Step) Check {
	summary += fmt.Sprintf(" at step %d", r.Seq)
	switch {
	case r.Session == edit.Session:
	case r.Session.ParentID == "":
		summary += " of the root session"
	default:
		summary += " of " + cmp.Or(r.Session.Name, r.Session.ID)
	}
	return Check{Outcome: outcome, Summary: summary, SessionID: r.Session.ID, Seq: r.Seq, Command: r.Command}
}
