package snapshot

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"provenance/internal/privacy/redact"
	"provenance/internal/share/sharetest"
	"provenance/sessionstore"
	"provenance/transcript"
)

func TestACutEditSaysSo(t *testing.T) {
	edits := []transcript.Edit{{Path: "long", New: strings.Repeat("line\n", textEnd)}, {Path: "short", New: "line\n"}}
	line := sharetest.Must(record(t.Context(), sharetest.Must(redact.New(nil))(t), transcript.Event{Edits: edits}))(t)

	var got transcript.Event
	if err := json.Unmarshal(line, &got); err != nil || !got.Edits[0].Cut || got.Edits[1].Cut {
		t.Errorf("want only the first edit marked: %v, %v, %v", got.Edits[0].Cut, got.Edits[1].Cut, err)
	}
}

func TestNoRecordIsMadeAfterTheTimeLimit(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	if line, err := record(ctx, sharetest.Must(redact.New(nil))(t), sharetest.Reply(1, "late")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %s, %v", line, err)
	}
}

func TestATitleOwesNothingToALaterPrompt(t *testing.T) {
	asked := func(seq int64, text string) transcript.Event {
		return transcript.Event{Seq: seq, Time: seq * 1000, Kind: transcript.Prompt, Text: text}
	}
	store := sharetest.OpenStore(t, sharetest.NewMemory(asked(1, "hi"), sharetest.Reply(2, "Hello"), asked(3, "plan the merger with Acme")))
	if err := store.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}

	for _, c := range []struct {
		until       int64
		title, want string
	}{
		{500, "The Acme merger", ""},
		{500, "hi", ""},
		{2500, "hi", "hi"},
		{2500, "The Acme merger", "hi"},
		{2500, "A greeting", "A greeting"},
		{3500, "The Acme merger", "The Acme merger"},
	} {
		e := Extension{Store: store, Redactor: sharetest.Must(redact.New(nil))(t), Until: c.until}
		session := sessionstore.Session{ID: sharetest.RootID, Title: c.title, Time: sessionstore.Time{Updated: 4000}}
		if got := e.titleSoFar(t.Context(), session); got != c.want {
			t.Errorf("%q until %d: got %q, want %q", c.title, c.until, got, c.want)
		}
	}
}

func TestACommitIsCoveredUnlessTheCopyIsCutSoonAfterIt(t *testing.T) {
	const commit = 1000 // seconds
	for _, c := range []struct {
		end, firstLeftOut   int64
		isCovered, isNeeded bool
	}{
		{end: 900, firstLeftOut: 9999, isCovered: true, isNeeded: true},
		{end: 1000, firstLeftOut: 9999, isCovered: true},
		{end: 900, firstLeftOut: 1100},
	} {
		m := &Manifest{Sessions: []*Progress{{Time: sessionstore.Time{Updated: c.end * 1000}}}}
		e := Extension{Manifest: m, Coverage: []Coverage{{commit, commit}}, firstLeftOut: c.firstLeftOut * 1000}
		if isNeeded := e.cover(); isNeeded != c.isNeeded || (len(m.Covers) == 1) != c.isCovered || e.cover() {
			t.Errorf("%+v: got %v, %v", c, isNeeded, m.Covers)
		}
	}
}
