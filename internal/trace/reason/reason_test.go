package reason

import (
	"fmt"
	"strings"
	"testing"

	"provenance/internal/session/activity"
	"provenance/sessionstore"
	"provenance/transcript"
)

const line = "timeout = min(retryDelay * 2, maxBackoff)"

// theEdit marks the place of the edit among a case's events.
var theEdit = transcript.Event{Kind: transcript.Note}

func asks(text string) transcript.Event { return transcript.Event{Kind: transcript.Prompt, Text: text} }
func says(text string) transcript.Event { return transcript.Event{Kind: transcript.Reply, Text: text} }

func ran(command, output string, failed bool) transcript.Event {
	return transcript.Event{Kind: transcript.Tool, EndTime: 1, Command: command, Output: output, Failed: failed}
}

func TestFor(t *testing.T) {
	const cause = "The retryDelay must be capped by maxBackoff, because the server drops idle clients."
	padding := strings.Repeat("The shop sells fruit and ships it weekly. ", 8)

	type events = []transcript.Event
	for name, c := range map[string]struct {
		events events
		want   string
	}{
		"the words before the edit": {events{asks("Fix it"), says("The logo is blue. " + cause), theEdit}, "2 reply " + cause},
		"reasoning":                 {events{asks("Fix it"), {Kind: transcript.Reply, Reasoning: cause}, theEdit}, "2 reasoning " + cause},
		"the summary":               {events{asks("Fix it"), theEdit, says("Working."), says("Done.\n- " + cause)}, "4 reply " + cause},
		"what a short prompt took up": {
			events{asks("Review it"), says("1. Rename the logo.\n2. " + cause), asks("do 2"), theEdit}, "2 reply " + cause,
		},
		"the item of a long prompt": {events{asks(padding + "\n" + cause), theEdit}, "1 prompt " + cause},
		"a sentence that is wrapped": {
			events{asks("Fix it"), says(strings.Replace(cause, "capped by", "capped\n  by", 1)), theEdit}, "2 reply " + cause,
		},
		"a reviewer's comment": {
			events{asks("/review"), ran("gh api repos/shop/pulls/1/comments", `"body": Nit.\n\n`+cause, false), theEdit}, "2 output " + cause,
		},
		"a failed test": {
			events{asks("Fix it"), ran("go test", "retry_test.go:9: retryDelay is 90s, over maxBackoff", true), theEdit},
			"2 output retry_test.go:9: retryDelay is 90s, over maxBackoff",
		},
		"a plan": {
			events{asks("Plan it"), {Kind: transcript.Tool, Tool: "ExitPlanMode", Input: `{"plan": "` + cause + `"}`}, theEdit}, "2 reply " + cause,
		},

		"no filler":              {events{asks("Fix it"), says("Now let me update retryDelay and maxBackoff in the file."), theEdit}, ""},
		"no musing":              {events{asks("Fix it"), says("I think I should look at retryDelay and maxBackoff again."), theEdit}, ""},
		"nothing of other code":  {events{asks("Fix it"), theEdit, says("The logo is blue, because the sky is.")}, ""},
		"nothing of a next turn": {events{asks("Fix it"), theEdit, asks("And now?"), says(cause)}, ""},
		"no file that was read":  {events{asks("Fix it"), ran("cat notes.txt", cause, false), theEdit}, ""},
		"no code":                {events{asks("Fix it"), says("```\n" + cause + "\n```"), theEdit}, ""},
		"no part of a key":       {events{asks("Fix it"), says(cause + "\n-----BEGIN KEY-----"), theEdit}, ""},
	} {
		edit := &activity.Edit{Edit: transcript.Edit{Path: "/shop/client.py", New: line}}
		talk := Talk{SessionID: "s"}
		for i, event := range c.events {
			if event.Seq = int64(i + 1); event.Kind == theEdit.Kind {
				edit.Step = activity.Step{Session: &sessionstore.Session{ID: "s"}, Seq: event.Seq}
			}
			talk.Passages = append(talk.Passages, activity.Rules{}.PassagesOf(event)...)
		}

		var got []string
		for _, quote := range For(Subject{Edit: edit, Lines: []string{line}}, []Talk{talk}) {
			got = append(got, fmt.Sprint(quote.Seq, " ", quote.Kind, " ", quote.Text))
		}
		if strings.Join(got, " | ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
