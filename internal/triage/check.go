package triage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/cilog"
	"provenance/resolver"
	"provenance/transcript"
)

// A run is a test or build command that a session ran.
type run struct {
	resolver.Step
	// who is the session, in words.
	who     string
	command string
	failed  bool
	// shown names the failure of the log that its output has too, if any.
	shown string
}

func (s *sessionReader) newRun(step resolver.Step, event transcript.Event) run {
	r := run{Step: step, command: cilog.Cut(event.Command, maxCommandBytes), failed: event.Failed}
	if r.who = cmp.Or(s.session.Name, s.session.ID); s.session.ParentID == "" {
		r.who = "the root session"
	}
	seen, _, _ := cilog.Read(strings.NewReader(event.Output), s.files) // output that cannot be read shows no failure
	for _, here := range seen {
		// A pipe may hide the exit code.
		r.failed = r.failed || here.Test != ""
		for _, there := range s.failures {
			if r.shown == "" && r.failed && isSameFailure(here, there) {
				r.shown = cmp.Or(there.Test, there.File)
			}
		}
	}
	return r
}

func isSameFailure(a, b cilog.Failure) bool {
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
	if edits := slices.Concat(q.edits...); len(edits) > 0 {
		start = slices.MinFunc(edits, func(a, b edit) int { return compareSteps(a.Step, b.Step) }).Step
	}
	_, before := standingFailure(q.runs[:q.runsBefore(start)])
	_, after := standingFailure(q.runs)
	return after && !before
}

func (q *inquiry) runsBefore(step resolver.Step) int {
	count, _ := slices.BinarySearchFunc(q.runs, step, func(r run, step resolver.Step) int { return compareSteps(r.Step, step) })
	return count
}

// check tells what was run between the most suspect edit and the commit.
func (q *inquiry) check() Check {
	if !slices.ContainsFunc(q.commit.Sessions, func(link resolver.Link) bool { return link.Status == resolver.Resolved }) {
		return Check{}
	}
	start, after := q.previousCommit, "for this commit"
	start.SessionID = "" // no edit is shown, so a run's session must be named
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
	case q.runs[last].failed:
		return q.runs[last].as(Failed, "the last check before the commit failed", start)
	default:
		return q.runs[last].as(Passed, "the last check before the commit passed", start)
	}
}

// standingFailure returns the last run that showed a failure of the log, unless the same command ran again without it.
func standingFailure(runs []run) (run, bool) {
	for i, r := range slices.Backward(runs) {
		if r.shown != "" {
			return r, !slices.ContainsFunc(runs[i+1:], func(later run) bool { return later.command == r.command })
		}
	}
	return run{}, false
}

// as ends a summary with the run's step, and its session unless that also made the edit.
func (r run) as(outcome Outcome, summary string, edit resolver.Step) Check {
	summary += fmt.Sprintf(" at step %d", r.Seq)
	if r.SessionID != edit.SessionID {
		summary += " of " + r.who
	}
	return Check{Outcome: outcome, Summary: summary, SessionID: r.SessionID, Seq: r.Seq, Command: r.command}
}
