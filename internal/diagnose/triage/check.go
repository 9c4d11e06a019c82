package triage

import (
	"cmp"
	"fmt"
	"slices"

	"provenance/internal/session/activity"
	"provenance/resolver"
)

// Check is what the session and its relatives ran between an edit and its commit.
type Check struct {
	Outcome Outcome `json:"outcome"`
	// Summary says it in words, such as "committed after seeing TestRounding fail at step 24".
	Summary   string `json:"summary"`
	SessionID string `json:"sessionID,omitempty"`
	Seq       int64  `json:"seq,omitempty"`
	// Command is the whole call, and Label only those of its commands that are checks.
	Command string `json:"command,omitempty"`
	Label   string `json:"label,omitempty"`
}

// Outcome is how the checks after an edit went.
type Outcome string

// The outcomes.
const (
	SawFailure Outcome = "saw-failure" // a run showed one of the log's failures
	Failed     Outcome = "failed"      // a check failed in some other way
	Passed     Outcome = "passed"      // tests passed on the code that was committed
	Stale      Outcome = "stale"       // tests passed, and the code was edited after them
	Untested   Outcome = "untested"    // only a build or a linter ran
	Unknown    Outcome = "unknown"     // the tests have no result or hid their exit code, or an unknown command ran
	NeverRan   Outcome = "never-ran"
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
	when := " for this commit"
	if _, edit := a.mostSuspect(); edit != nil {
		start = edit.Step
		when = " after the edit"
	}

	since := a.runs[a.runsBefore(start):]
	if seen, ok := standingFailure(since); ok {
		return seen.toCheck(SawFailure, "committed after seeing "+seen.shown+" fail", start)
	}

	verdict := resolver.VerdictOn(a.commit.Sessions...)
	earlier, wasFailing := standingFailure(a.runs)
	other := verdict.OtherRun
	ranOther := other != nil && other.Time >= start.Time
	switch {
	case len(since) == 0 && wasFailing:
		noCheck := "ran no test or build"
		if ranOther {
			noCheck = "ran no known test or build"
		}
		return earlier.toCheck(NeverRan, noCheck+when+", having seen "+earlier.shown+" fail", start)
	case verdict.Standing == resolver.NothingToCheck:
		return afterProse(since, start)
	case len(since) > 0 && verdict.Check != nil:
		return a.checkBy(verdict, start)
	case ranOther:
		summary := fmt.Sprintf("ran no known test or build%s, but another command at step %d", when, other.Seq)
		return Check{
			Outcome: Unknown, Summary: summary,
			SessionID: other.SessionID, Seq: other.Seq, Command: other.Label, Label: other.Label,
		}
	default:
		return Check{Outcome: NeverRan, Summary: "ran no test or build" + when}
	}
}

// afterProse tells of the last check after an edit of prose, which needs none, and so gets no warning.
func afterProse(since []checkRun, start activity.Step) Check {
	if len(since) == 0 {
		return Check{}
	}

	switch last := since[len(since)-1]; last.Outcome {
	case activity.Passed:
		return last.toCheck(Passed, "the last check before the commit passed", start)
	case activity.Failed:
		return last.toCheck(Failed, "the last check before the commit failed", start)
	default:
		return Check{}
	}
}

// checkBy puts in words the verdict on a commit for which some check ran.
func (a *commitActivity) checkBy(verdict resolver.Verdict, start activity.Step) Check {
	at := slices.IndexFunc(a.runs, func(r checkRun) bool {
		return r.Session.ID == verdict.Check.SessionID && r.Seq == verdict.Check.Seq
	})
	if at < 0 {
		return Check{}
	}

	switch run := a.runs[at]; verdict.Standing {
	case resolver.CheckFailed:
		if verdict.IsLast {
			return run.toCheck(Failed, "the last check before the commit failed", start)
		}
		return run.toCheck(Failed, "a check that was not run again failed", start)
	case resolver.TestsUnknown:
		return run.toCheck(Unknown, "the last run of tests has no known outcome", start)
	case resolver.TestsStale:
		check := run.toCheck(Stale, "tests last passed", start)
		check.Summary += fmt.Sprintf(", before %d later edit", verdict.Check.LaterEdits)
		if verdict.Check.LaterEdits > 1 {
			check.Summary += "s"
		}
		return check
	case resolver.NeverTested:
		return run.toCheck(Untested, "ran no known test, only a build or a linter", start)
	default:
		return run.toCheck(Passed, "tests passed on the committed code", start)
	}
}

// standingFailure returns the last run that showed a failure of the log, unless the same command ran again without it.
func standingFailure(runs []checkRun) (checkRun, bool) {
	for i, r := range slices.Backward(runs) {
		if r.shown != "" {
			isRepeat := func(later checkRun) bool { return later.IsSameAs(r.Check) }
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
	return Check{
		Outcome: outcome, Summary: summary,
		SessionID: r.Session.ID, Seq: r.Seq, Command: r.Command, Label: r.Label(),
	}
}
