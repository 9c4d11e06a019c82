package activity_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"provenance/internal/session/activity"
	"provenance/internal/testenv"
	"provenance/sessionstore"
	"provenance/transcript"
)

func asked(text string) transcript.Event {
	return transcript.Event{Kind: transcript.Prompt, Text: text}
}
func said(text string) transcript.Event { return transcript.Event{Kind: transcript.Reply, Text: text} }

func edited(path string) transcript.Event {
	return transcript.Event{Edits: []transcript.Edit{{Path: path, Old: "a", New: "b"}}}
}

func wrote(path string) transcript.Event {
	return transcript.Event{Edits: []transcript.Edit{{Path: path, New: "b"}}}
}

func failed(event transcript.Event) transcript.Event {
	event.Failed = true
	return event
}

// rule is what some steps must be recorded as.
type rule struct {
	name  string
	steps []transcript.Event
	want  string
}

func steps(events ...transcript.Event) []transcript.Event { return events }

// checkRules compares each rule's want with a description of one of the session's lists.
func checkRules[T any](t *testing.T, rules []rule, listOf func(*activity.Session) []T, describe func(T) string) {
	t.Helper()
	for _, rule := range rules {
		var got []string
		for _, item := range listOf(recorded(rule.steps...)) {
			got = append(got, describe(item))
		}
		if got := strings.Join(got, "; "); got != rule.want {
			t.Errorf("broken: %s\n got %s\nwant %s", rule.name, got, rule.want)
		}
	}
}

func TestWhichEditsStand(t *testing.T) {
	checkRules(t, []rule{
		{"a tool that failed changed nothing", steps(failed(edited("a.go"))), ""},
		{"a command line that failed got as far as its last command", steps(failed(ran("echo x >a.go && echo x >b.go", ""))), "a.go"},
		{"a device is no file", steps(ran("echo x >/dev/null", "")), ""},
		{"a path counts from where its command ran", steps(ran("cd tax && echo x >a.go", "")), "tax/a.go"},
		{"rm --cached leaves the file", steps(ran("git rm --cached a.go", "")), ""},
		{"a patch that is only checked is not applied", steps(ran("git apply --check <<E\n--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-a\n+b\nE", "")), ""},
		{"checkout discards only the file that it names", steps(edited("a.go"), edited("b.go"), ran("git checkout a.go", "")), "a.go gone; b.go"},
		{"reset --hard discards every edit", steps(edited("a.go"), ran("git reset --hard", "")), "a.go gone"},
		{"reset --hard leaves a file that may be new", steps(wrote("a.go"), ran("git reset --hard", "")), "a.go"},
		{"what git was given is safe", steps(edited("a.go"), ran("git add .", ""), ran("git restore a.go", "")), "a.go"},
		{"unstaging discards nothing", steps(edited("a.go"), ran("git restore --staged a.go", "")), "a.go"},
		{"a later edit is not discarded", steps(ran("git checkout .", ""), edited("a.go")), "a.go"},
	}, func(s *activity.Session) []activity.Edit { return s.Edits }, func(edit activity.Edit) string {
		name := strings.TrimPrefix(edit.Path, "/shop/")
		if edit.Discarded != 0 {
			return name + " gone"
		}
		return name
	})
}

func TestWhatACheckSpeaksFor(t *testing.T) {
	test := ran("go test", "")
	checkRules(t, []rule{
		{"a check between a stash and its pop says nothing of the work", steps(ran("git stash", ""), test, ran("git stash pop", ""), test), "stashed; plain"},
		{"a stash that is never popped was other work", steps(ran("git stash", ""), test), "plain"},
		{"a commit shows that the stash was other work", steps(ran("git stash", ""), test, ran("git commit", ""), ran("git stash pop", "")), "plain"},
		{"--keep-index leaves the work in place", steps(ran("git stash --keep-index", ""), test, ran("git stash pop", "")), "plain"},
		{"a call that also checks outside the stash counts", steps(ran("git stash; go test; git stash pop; go test", "")), "plain"},
		{"an edit later in the same call is not checked", steps(ran("go test; echo x >a.go", "")), "before /shop/a.go"},
		{"an edit earlier in the same call is checked", steps(ran("echo x >a.go; go test", "")), "plain"},
	}, func(s *activity.Session) []activity.Check { return s.Checks }, func(check activity.Check) string {
		switch {
		case check.Stashed:
			return "stashed"
		case len(check.ThenEdits) > 0:
			return "before " + strings.Join(check.ThenEdits, " ")
		default:
			return "plain"
		}
	})
}

func TestWhichCallsCommit(t *testing.T) {
	const announced = "[main 1234abc] Round tax\n"
	checkRules(t, []rule{
		{"git's own line names the commit", steps(ran("git commit -m x", announced)), "commit in /shop [{1234abc Round tax}]"},
		{"-C says where git ran", steps(ran("git -C ../till commit", "")), "commit in /till []"},
		{"a dry run commits nothing", steps(ran("git commit --dry-run", "")), ""},
		{"a replay is not credited to whoever runs it", steps(ran("git cherry-pick a; git rebase main", announced)), ""},
		{"a merge is told from a commit", steps(ran("git merge topic", "")), "merge in /shop []"},
		{"git may find nothing to commit", steps(ran("git commit", "On branch main\nnothing to commit")), ""},
		{"git status says that after a commit too", steps(ran("git commit -q; git status", "On branch main\nnothing to commit")), "commit in /shop []"},
		{"words that are printed are not run", steps(ran("echo git commit", "")), ""},
	}, func(s *activity.Session) []activity.CommitCall { return s.Commits }, func(call activity.CommitCall) string {
		verb := "merge"
		if call.Commits {
			verb = "commit"
		}
		return fmt.Sprint(verb, " in ", call.Directory, " ", call.Announced)
	})
}

func TestWhenAPromptKeepsItsQuestion(t *testing.T) {
	const request = "Round the tax of each line, and not that of the total"
	checkRules(t, []rule{
		{"an answer keeps its question", steps(said("Round up?"), asked("yes")), "Round up?"},
		{"a request stands alone", steps(said("Round up?"), asked(request)), ""},
		{"a slash command answers nothing", steps(said("Round up?"), asked("/review")), ""},
		{"a question is answered once", steps(said("Round up?"), asked("yes"), asked("yes")), "Round up?; "},
		{"a question never starts inside a word", steps(said(strings.Repeat("x", 500)+"?"), asked("yes")), ""},
	}, func(s *activity.Session) []activity.Prompt { return s.Prompts }, func(prompt activity.Prompt) string { return prompt.Question })
}

func TestASubagentWorksForTheRequestThatItWasGiven(t *testing.T) {
	root := recorded(asked("Round the tax"), said("Started"), asked("Now the coupons"))
	child := activity.NewRecorder(sessionstore.Session{ID: "child", ParentID: root.ID, RootID: root.ID}, activity.Rules{})
	child.Add(transcript.Event{Seq: 1, Time: 2000, Kind: transcript.Prompt, Text: "Look at tax.go"})

	late := activity.Step{Session: &child.Session.Session, Seq: 9, Time: 9000}
	if got := (activity.Tree{root, child.Session}).RequestBehind(late); got == nil || got.Text != "Round the tax" {
		t.Errorf("got %+v", got)
	}
}

// A commit's attribution stays cached while its session goes on only if this holds.
func TestLaterStepsLeaveEarlierEditsAsTheyWere(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		events := anyEvents.Draw(t, "events")
		count := rapid.IntRange(0, len(events)).Draw(t, "count")
		before, after := recorded(events[:count]...).Outline(), recorded(events...).Outline()

		end := activity.Step{Time: int64(count) * 1000}
		for i, edit := range before.Edits {
			if later := after.Edits[i]; later.Digest != edit.Digest || later.StandsAt(end) != edit.StandsAt(end) {
				t.Fatalf("edit %d was %+v, and became %+v", i, edit, later)
			}
		}
	})
}

func TestEachTokenCountsOnceAndCopiedOnesNever(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		events := anyEvents.Draw(t, "events")
		second := rapid.IntRange(0, len(events)).Draw(t, "second")

		var want, got int64
		for _, event := range events[:second] {
			if !event.Copied {
				want += event.Usage.Input
			}
		}

		byModel := map[string]transcript.Usage{}
		recorded(events...).AddUsageByModel(byModel, int64(second))
		for _, usage := range byModel {
			got += usage.Input
		}
		if got != want {
			t.Fatalf("the models spent %d tokens, and the steps %d", got, want)
		}
	})
}

func TestACallThatNeverRanDidNothing(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		events := slices.Clone(anyEvents.Draw(t, "events"))
		for i := range events {
			events[i].Refused = rapid.Bool().Draw(t, "refused")
			events[i].Unstarted = !events[i].Refused
		}
		if s := recorded(events...); len(s.Edits)+len(s.Checks)+len(s.Others)+len(s.Commits) > 0 {
			t.Fatalf("got %+v", s)
		}
	})
}
