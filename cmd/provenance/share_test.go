package main

import (
	"encoding/json"
	"reflect"

	"filippo.io/age"
	"github.com/rogpeppe/go-internal/testscript"

	"provenance/resolver"
	"provenance/sessionstore"
)

func init() {
	// age-key NAME makes a key, and sets $NAME_SECRET and $NAME_PUBLIC.
	scriptCommands["age-key"] = func(ts *testscript.TestScript, _ bool, args []string) {
		identity, err := age.GenerateX25519Identity()
		ts.Check(err)
		ts.Setenv(args[0]+"_SECRET", identity.String())
		ts.Setenv(args[0]+"_PUBLIC", identity.Recipient().String())
	}
	// same-answer FILE FILE compares two outputs of "show --json", but for what a snapshot cannot
	// have: the transcripts' paths, and what happened after the commit.
	scriptCommands["same-answer"] = func(ts *testscript.TestScript, _ bool, args []string) {
		got, err := portableAnswer(ts.ReadFile(args[0]))
		ts.Check(err)
		want, err := portableAnswer(ts.ReadFile(args[1]))
		ts.Check(err)
		if _, resolved := got.Count(); resolved == 0 || !reflect.DeepEqual(got, want) {
			gotText, _ := json.Marshal(got)
			wantText, _ := json.Marshal(want)
			ts.Fatalf("got  %s\nwant %s", gotText, wantText)
		}
	}
}

func portableAnswer(text string) (answer resolver.Report, err error) {
	err = json.Unmarshal([]byte(text), &answer)
	for _, commit := range answer.Commits {
		for i := range commit.Sessions {
			link := &commit.Sessions[i]
			link.Snapshot, link.Private = false, false
			sessions := []*sessionstore.Session{&link.Root}
			for i := range link.Children {
				sessions = append(sessions, &link.Children[i])
			}
			for _, session := range sessions {
				session.Transcript, session.Time.Updated = "", 0
			}
		}
	}
	return answer, err
}
