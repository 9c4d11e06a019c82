package triage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/activity"
	"provenance/internal/cilog"
	"provenance/sessionstore"
)

// A run is a check that a session ran.
type run struct {
	activity.Check
	// shown names the failure of the log that its output has too, if any.
	shown string
}

// logFailures looks for the failures of a log in the output of sessions' checks.
type logFailures struct {
	failures []cilog.Failure
	files    *cilog.Files
	// shown has the name of the failure that each step showed, for the sessions that have been read.
	shown map[*sessionstore.Session]map[int64]string
}

func newLogFailures(failures []cilog.Failure, files *cilog.Files) logFailures {
	return logFailures{failures, files, map[*sessionstore.Session]map[int64]string{}}
}

// shownIn goes back to the transcripts that have a failed check, since a check keeps only a summary.
func (l logFailures) shownIn(ctx context.Context, store *sessionstore.Store, tree activity.Tree) map[*sessionstore.Session]map[int64]string {
	for _, session := range tree {
		failed := map[int64]bool{}
		for _, check := range session.Checks {
			if check.Outcome == activity.Failed {
				failed[check.Seq] = true
			}
		}
		if len(failed) == 0 || len(l.failures) == 0 || l.shown[&session.Session] != nil {
			continue
		}

		shown := map[int64]string{}
		for event, err := range store.Events(ctx, session.ID) {
			if err == nil && failed[event.Seq] { // the link's warnings have the cause of an error
				shown[event.Seq] = l.firstIn(event.Output)
			}
		}
		l.shown[&session.Session] = shown
	}
	return l.shown
}

// firstIn names the first failure of the log that output has too, or returns "".
func (l logFailures) firstIn(output string) string {
	seen, _, _ := cilog.Read(strings.NewReader(output), l.files) // output that cannot be read shows no failure
	for _, here := range seen {
		for _, there := range l.failures {
			if IsSameFailure(here, there) {
				return cmp.Or(there.Test, there.File)
			}
		}
	}
	return ""
}

func (q *inquiry) addRuns(checks []activity.Check, shown map[*sessionstore.Session]map[int64]string) {
	for _, check := range checks {
		q.runs = append(q.runs, run{check, shown[check.Session][check.Seq]})
	}
	slices.SortStableFunc(q.runs, func(a, b run) int { return a.Compare(b.Step) })
}

// IsSameFailure reports whether two outputs, which may be in different formats, tell of the same failure.
func IsSameFailure(a, b cilog.Failure) bool {
	if a.Test == "" || b.Test == "" {
		return a.Message == b.Message && a.Message != ""
	}
	// A JUnit file may name a test without its class, or with other marks between the parts.
	name := func(f cilog.Failure) string {
		return " " + strings.Join(strings.FieldsFunc(f.Test, func(r rune) bool { return strings.ContainsRune(" .:›>", r) }), " ")
	}
	return strings.HasSuffix(name(a), name(b)) || strings.HasSuffix(name(b), name(a))
}

// sawFailureBegin reports whether a failure of the log stood at the commit, and not yet when the work on it started.
func (q *inquiry) sawFailureBegin() bool {
	start := q.previousCommit
	edits := slices.DeleteFunc(slices.Clone(q.writers), func(edit *activity.Edit) bool { return edit == nil })
	if len(edits) > 0 {
		start = slices.MinFunc(edits, func(a, b *activity.Edit) int { return a.Compare(b.Step) }).Step
	}

	_, before := standingFailure(q.runs[:q.runsBefore(start)])
	_, after := standingFailure(q.runs)
	return after && !before
}

func (q *inquiry) runsBefore(step activity.Step) int {
	count, _ := slices.BinarySearchFunc(q.runs, step, func(r run, step activity.Step) int { return r.Compare(step) })
	return count
}

// check tells what was run between the most suspect edit and the commit.
func (q *inquiry) check() Check {
	if len(q.trees) == 0 {
		return Check{}
	}

	start, after := q.previousCommit, "for this commit"
	start.Session = nil // no edit is shown, so a run's session must be named
	if _, found := q.mostSuspect(); found != nil {
		start, after = found.Step, "after the edit"
	}
	split := q.runsBefore(start)
	if seen, ok := standingFailure(q.runs[split:]); ok {
		return seen.as(SawFailure, "committed after seeing "+seen.shown+" fail", start)
	}
	earlier, wasFailing := standingFailure(q.runs)
	switch last := len(q.runs) - 1; {
	case split > last && wasFailing:
		return earlier.as(NeverRan, "ran no test or build "+after+", having seen "+earlier.shown+" fail", start)
	case split > last:
		return Check{Outcome: NeverRan, Summary: "ran no test or build " + after}
	case q.runs[last].Outcome == activity.Unknown:
		return q.runs[last].as(Unknown, "the last check before the commit has no known outcome", start)
	case q.runs[last].Outcome == activity.Failed:
		return q.runs[last].as(Failed, "the last check before the commit failed", start)
	default:
		return q.runs[last].as(Passed, "the last check before the commit passed", start)
	}
}

// standingFailure returns the last run that showed a failure of the log, unless the same command ran again without it.
func standingFailure(runs []run) (run, bool) {
	for i, r := range slices.Backward(runs) {
		if r.shown != "" {
			return r, !slices.ContainsFunc(runs[i+1:], func(later run) bool { return later.Command == r.Command })
		}
	}
	return run{}, false
}

// as ends a summary with the run's step, and its session unless that also made the edit.
func (r run) as(outcome Outcome, summary string, edit activity.Step) Check {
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
