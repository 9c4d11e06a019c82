package triage

import (
	"cmp"
	"testing"

	"provenance/internal/diagnose/rank"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
	"provenance/internal/session/activity"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

const suspectLine = "return cents * rate"

// activityOf asks a session's events, numbered from 1, about one line. The commit is made at step 9.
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
	tree := activity.Tree{recorder.FromElsewhere()}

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
	a.findWritersIn(git.FileDiff{
		Path:   line.File,
		Added:  []int{2},
		Before: "func Round() {\n\treturn 0\n}\n",
		After:  "func Round() {\n\t" + suspectLine + "\n}\n",
	})
	return a
}

func edits(path, before, after string) transcript.Event {
	return transcript.Event{Edits: []transcript.Edit{{Path: path, Old: before, New: after}}}
}

func TestOnlyTheStepThatWroteALineIsNamed(t *testing.T) {
	const file, function = "tax/round.go", "func Round() {\n\t" + suspectLine + "\n}\n"
	wrote := edits(file, "\treturn 0\n", "\t"+suspectLine+"\n")
	failed := wrote
	failed.Failed = true
	late := wrote
	late.Seq = 10

	for name, c := range map[string]struct {
		events []transcript.Event
		seq    int64
	}{
		"not a later edit of the file": {[]transcript.Event{wrote, edits(file, "var a = 1", "var a = 2")}, 1},
		"not one that only shows it": {
			[]transcript.Event{wrote, edits(file, function, "// Round rounds.\n"+function)},
			1,
		},
		"not a rewrite of the file": {[]transcript.Event{wrote, edits(file, "", "package tax\n"+function)}, 1},
		"not its twin elsewhere": {
			[]transcript.Event{
				edits(file, "func Round() {\n}\n", function),
				edits(file, "func Other() {\n", "func Other() {\n"+suspectLine),
			},
			1,
		},
		"the last of two": {[]transcript.Event{wrote, edits(file, suspectLine, "return 0"), wrote}, 3},
		"a part of the line": {
			[]transcript.Event{
				edits("/elsewhere/clone/"+file, "", "return cents + rate\n"),
				edits(file, "cents + rate", "cents * rate"),
			},
			2,
		},
		"a here-document": {[]transcript.Event{{Command: "cat >tax/round.go <<EOF\n" + function + "EOF"}}, 1},
		"not a search":    {[]transcript.Event{{Command: "cd tax && grep -n '" + suspectLine + "' round.go 2>&1"}}, 0},
		"not a file of a longer name": {
			[]transcript.Event{{Command: "cat >tax/round.go.orig <<EOF\n" + function + "EOF"}},
			0,
		},
		"not another directory's file": {[]transcript.Event{edits("cart/round.go", "", function)}, 0},
		"not a failed edit":            {[]transcript.Event{failed}, 0},
		"not after the commit":         {[]transcript.Event{late}, 0},
	} {
		if _, origin := activityOf(c.events...).origin(); origin.Seq != c.seq {
			t.Errorf("%s: step %d, want %d", name, origin.Seq, c.seq)
		}
	}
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
