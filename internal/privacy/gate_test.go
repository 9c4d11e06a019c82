package privacy_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"provenance/internal/privacy"
	"provenance/internal/privacy/redact"
	"provenance/internal/testenv/sessiontest"
	"provenance/internal/ui/report"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

var (
	plantedID = sessiontest.ID(1)
	childID   = sessiontest.ID(2)
	planted   = resolver.Tree{Root: sessionstore.Session{ID: plantedID}}
)

// newGate returns a gate for a store that has some sessions, and the store.
func newGate(t *testing.T, sessions ...sessiontest.Session) (*privacy.Gate, *sessionstore.Store) {
	redactor, err := redact.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	store := sessiontest.Open(t, sessiontest.Source(sessions))
	return privacy.NewGate(privacy.NewLearner(redactor), &resolver.Resolver{Store: store}), store
}

func root(events ...transcript.Event) sessiontest.Session {
	return sessiontest.Session{ID: plantedID, Directory: "/shop", Events: events}
}

func TestASummaryQuotesNoExcludedFile(t *testing.T) {
	events := []transcript.Event{
		{Seq: 1, Kind: transcript.Tool, Command: "cat .env && make", Output: "DOOR=open sesame"},
		{Seq: 2, Kind: transcript.Tool, Command: "cat go.mod && make", Output: "module shop"},
	}
	gate, _ := newGate(t, root(events...))

	link := resolver.Link{Status: resolver.Resolved, Tree: planted}
	for _, event := range events {
		step := resolver.Step{SessionID: plantedID, Seq: event.Seq}
		check := resolver.Check{Step: step, Command: event.Command, Failed: true, Summary: event.Output}
		link.Checks = append(link.Checks, check)
	}
	answer := resolver.Report{Commits: []resolver.Commit{{Sessions: []resolver.Link{link}}}}

	var markdown, page, data strings.Builder
	document := report.OfCommits(answer)
	if err := errors.Join(document.Markdown(t.Context(), &markdown, gate), document.HTML(t.Context(), &page, gate),
		report.JSON(&data, privacy.Redacted(t.Context(), gate, answer), false)); err != nil {
		t.Fatal(err)
	}
	for _, got := range []string{markdown.String(), page.String(), data.String()} {
		isWithheld := !strings.Contains(got, "sesame") && strings.Contains(got, "excluded-file")
		if !isWithheld || !strings.Contains(got, "module shop") {
			t.Errorf("want only the first summary withheld in\n%s", got)
		}
	}
	if link.Checks[0].Summary != events[0].Output {
		t.Error("the original was changed")
	}
}

// A view that the gate has never heard of.
type newView struct {
	Hits  []hit
	Files map[string]any
}

type hit struct {
	SessionID string
	Seq       int64
	Snippet   string
}

type annotated struct {
	File  string
	Lines []struct{ SHA, Contents string }
}

func TestANewViewNeedsNoListing(t *testing.T) {
	gate, _ := newGate(t, root(
		transcript.Event{Kind: transcript.Tool, Command: "cat .env", Output: "DOOR=open sesame\nDB_PASS=plum-77\n"},
		transcript.Event{Kind: transcript.Reply, Text: "I tried plum-77"},
	))
	lines := []struct{ SHA, Contents string }{{"3f9c2ab", "DOOR=ajar"}}
	view := newView{
		Hits: []hit{
			{plantedID, 1, "…en sesame DB_P…"},
			{plantedID, 1, "cat .env"},
			{plantedID, 2, "I tried plum-77"},
		},
		Files: map[string]any{"a": annotated{".env", lines}, "b": annotated{"door.txt", lines}},
	}

	got := fmt.Sprint(privacy.Redacted(t.Context(), gate, view))
	want := "{[{ID 1 [REDACTED:excluded-file]} {ID 1 cat .env} {ID 2 I tried [REDACTED:known-value]}] " +
		"map[a:{.env [{3f9c2ab [REDACTED:excluded-file]}]} b:{door.txt [{3f9c2ab DOOR=ajar}]}]}"
	if got = strings.ReplaceAll(got, plantedID, "ID"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnEventWithoutItsTreeDoesNotPass(t *testing.T) {
	event := transcript.Event{Seq: 1, Kind: transcript.Reply, Text: "plum"}
	gate, _ := newGate(t, root(event))

	if got := privacy.Redacted(t.Context(), gate, event); got.Text != redact.UncheckedMark {
		t.Errorf("without its tree: got %+v", got)
	}
	if got := gate.Event(t.Context(), planted, event); got.Text != event.Text {
		t.Errorf("with its tree: got %+v", got)
	}
}
