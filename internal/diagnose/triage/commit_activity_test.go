package triage

import (
	"cmp"
	"testing"

	"provenance/internal/diagnose/rank"
	"provenance/internal/parse/cilog"
	"provenance/internal/session/activity"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

const suspectLine = "return cents * rate"

// activityOf takes a session's events, numbered from 1, whose one edit wrote the suspect line. The commit is made at step 9.
func activityOf(events ...transcript.Event) *commitActivity {
	session := sessionstore.Session{ID: "s", RootID: "s", Location: sessionstore.Location{Directory: "/home/dev/shop"}}
	recorder := activity.NewRecorder(session, activity.Rules{})
	log := newFailureFinder([]cilog.Failure{{Test: "TestRounding"}}, cilog.NewFiles(nil))
	shown := map[int64]string{}
	for i, event := range events {
		event.Kind = transcript.Tool
		event.Seq = cmp.Or(event.Seq, int64(i+1))
		event.Time = event.Seq
		event.EndTime = event.Seq
		event.Directory = "/home/dev/shop"
		recorder.Add(event)
		shown[event.Seq] = log.firstIn(event.Output)
	}
	tree := activity.Tree{recorder.Session}

	link := resolver.Link{
		Status: resolver.Resolved,
		MadeBy: &resolver.Call{Step: resolver.Step{SessionID: "s", Seq: 9, Time: 9}},
	}
	for i, check := range tree[0].Checks {
		link.Checks = append(link.Checks, resolver.Check{
			Step: resolver.Step{SessionID: "s", Seq: check.Seq, Time: check.Time}, Kind: resolver.CheckKind(check.Kind()),
			Outcome: resolver.Outcome(check.Outcome), Failed: check.Outcome == activity.Failed,
			Superseded: i < len(tree[0].Checks)-1,
		})
	}
	line := rank.Line{File: "tax/round.go", Number: 2, Text: suspectLine, Around: []string{"func Round() {", "}"}}
	a := newCommitActivity(resolver.Commit{Sessions: []resolver.Link{link}}, []rank.Line{line})
	end := a.addTree(tree, link)
	a.addRuns(tree.ChecksUpTo(end), shownFailures{&tree[0].Session: shown})
	a.writers[0] = &tree[0].Edits[0]
	return a
}

func edits(path, before, after string) transcript.Event {
	return transcript.Event{Edits: []transcript.Edit{{Path: path, Old: before, New: after}}}
}

func TestChecksAfterTheEdit(t *testing.T) {
	wrote := edits("tax/round.go", "return 0", suspectLine)
	red := transcript.Event{Command: "go test ./tax | tail", Output: "--- FAIL: TestRounding (0.00s)\n"}
	green := transcript.Event{Command: red.Command, Output: "ok  \tshop/tax\t0.1s\n"}
	other := transcript.Event{Command: "go test ./cart", Output: "--- FAIL: TestTotal (0.00s)\n", Failed: true}
	for _, c := range []struct {
		events  []transcript.Event
		outcome Outcome
		began   bool
		summary string
	}{
		{[]transcript.Event{green, wrote}, NeverRan, false, "ran no test or build after the edit"},
		{
			[]transcript.Event{red, wrote},
			NeverRan,
			false,
			"ran no test or build after the edit, having seen TestRounding fail at step 1",
		},
		{
			[]transcript.Event{green, wrote, red, {Command: "go vet ./..."}},
			SawFailure,
			true,
			"committed after seeing TestRounding fail at step 3",
		},
		{[]transcript.Event{red, wrote, red}, SawFailure, false, "committed after seeing TestRounding fail at step 3"},
		{[]transcript.Event{wrote, red, green}, Passed, false, "tests passed on the committed code at step 3"},
		{
			[]transcript.Event{wrote, {Command: red.Command}},
			Unknown,
			false,
			"the last run of tests has no known outcome at step 2",
		},
		{[]transcript.Event{wrote, other}, Failed, false, "the last check before the commit failed at step 2"},
		{
			[]transcript.Event{wrote, {Command: "cat old.log", Output: red.Output}},
			NeverRan,
			false,
			"ran no test or build after the edit",
		},
	} {
		a := activityOf(c.events...)
		check := a.check()
		if check.Outcome != c.outcome || check.Summary != c.summary || a.sawFailureBegin() != c.began {
			t.Errorf(
				"got %s %q, began %t; want %s %q, began %t",
				check.Outcome,
				check.Summary,
				a.sawFailureBegin(),
				c.outcome,
				c.summary,
				c.began,
			)
		}
	}
}
