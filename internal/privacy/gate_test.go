package privacy_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"provenance/internal/privacy"
	"provenance/internal/privacy/redact"
	"provenance/internal/ui/report"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

const plantedID = "01a2ae1d-6404-76c4-9a27-6ffddc70e8a0"

// oneSession is a source whose only session has these events.
type oneSession []transcript.Event

func (oneSession) Name() string { return "one" }

func (oneSession) Scan(context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) { yield(sessionstore.Entry{Locator: plantedID}, nil) }
}

func (oneSession) Tree(context.Context, string, string) ([]sessionstore.Entry, error) {
	return []sessionstore.Entry{{Locator: plantedID}}, nil
}

func (oneSession) Load(context.Context, string) (sessionstore.Record, error) {
	return sessionstore.Record{Session: sessionstore.Session{ID: plantedID, RootID: plantedID, Agent: "codex"}}, nil
}

func (s oneSession) Events(context.Context, string) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		for _, event := range s {
			if !yield(event, nil) {
				return
			}
		}
	}
}

func TestASummaryQuotesNoExcludedFile(t *testing.T) {
	events := oneSession{
		{Seq: 1, Kind: transcript.Tool, Command: "cat .env && make", Output: "DOOR=open sesame"},
		{Seq: 2, Kind: transcript.Tool, Command: "cat go.mod && make", Output: "module shop"},
	}
	store, redactor := open(t, events)

	tree := resolver.Tree{Root: sessionstore.Session{ID: plantedID}}
	link := resolver.Link{Status: resolver.Resolved, Tree: tree}
	for _, event := range events {
		step := resolver.Step{SessionID: plantedID, Seq: event.Seq}
		check := resolver.Check{Step: step, Command: event.Command, Failed: true, Summary: event.Output}
		link.Checks = append(link.Checks, check)
	}
	answer := resolver.Report{Commits: []resolver.Commit{{Sessions: []resolver.Link{link}}}}

	gate := privacy.NewGate(redactor, &resolver.Resolver{Store: store})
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
	store, redactor := open(t, oneSession{
		{Seq: 1, Kind: transcript.Tool, Command: "cat .env", Output: "DOOR=open sesame\nDB_PASS=plum-77\n"},
		{Seq: 2, Kind: transcript.Reply, Text: "I tried plum-77"},
	})
	lines := []struct{ SHA, Contents string }{{"3f9c2ab", "DOOR=ajar"}}
	view := newView{
		Hits: []hit{
			{plantedID, 1, "…en sesame DB_P…"},
			{plantedID, 1, "cat .env"},
			{plantedID, 2, "I tried plum-77"},
		},
		Files: map[string]any{"a": annotated{".env", lines}, "b": annotated{"door.txt", lines}},
	}

	got := fmt.Sprint(privacy.Redacted(t.Context(), privacy.NewGate(redactor, &resolver.Resolver{Store: store}), view))
	want := "{[{ID 1 [REDACTED:excluded-file]} {ID 1 cat .env} {ID 2 I tried [REDACTED:known-value]}] " +
		"map[a:{.env [{3f9c2ab [REDACTED:excluded-file]}]} b:{door.txt [{3f9c2ab DOOR=ajar}]}]}"
	if got = strings.ReplaceAll(got, plantedID, "ID"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnEventWithoutItsTreeDoesNotPass(t *testing.T) {
	event := transcript.Event{Seq: 1, Kind: transcript.Reply, Text: "plum"}
	store, redactor := open(t, oneSession{event})
	gate := privacy.NewGate(redactor, &resolver.Resolver{Store: store})

	if got := privacy.Redacted(t.Context(), gate, event); got.Text != redact.UncheckedMark {
		t.Errorf("without its tree: got %+v", got)
	}
	tree := resolver.Tree{Root: sessionstore.Session{ID: plantedID}}
	if got := gate.Event(t.Context(), tree, event); got.Text != event.Text {
		t.Errorf("with its tree: got %+v", got)
	}
}

func open(t *testing.T, events oneSession) (*sessionstore.Store, *redact.Redactor) {
	store, err := sessionstore.Open(sessionstore.Options{Sources: []sessionstore.Source{events}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })

	redactor, err := redact.New(nil)
	if err := errors.Join(err, store.Refresh(t.Context())); err != nil {
		t.Fatal(err)
	}
	return store, redactor
}
