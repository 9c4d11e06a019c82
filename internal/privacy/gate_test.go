package privacy_test

import (
	"context"
	"errors"
	"iter"
	"strings"
	"testing"

	"provenance/internal/privacy"
	"provenance/internal/redact"
	"provenance/internal/report"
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
		{Seq: 1, Kind: transcript.Tool, Command: "cat .env && make", Reads: []string{"/shop/.env"}, Output: "DOOR=open sesame"},
		{Seq: 2, Kind: transcript.Tool, Command: "cat go.mod && make", Reads: []string{"/shop/go.mod"}, Output: "module shop"},
	}
	store, err := sessionstore.Open(sessionstore.Options{Sources: []sessionstore.Source{events}})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	if err := store.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	link := resolver.Link{Status: resolver.Resolved, Tree: resolver.Tree{Store: store, Root: sessionstore.Session{ID: plantedID}}}
	for _, event := range events {
		step := resolver.Step{SessionID: plantedID, Seq: event.Seq}
		link.Checks = append(link.Checks, resolver.Check{Step: step, Command: event.Command, Failed: true, Summary: event.Output})
	}
	answer := resolver.Report{Commits: []resolver.Commit{{Sessions: []resolver.Link{link}}}}
	redactor, err := redact.New(nil)
	if err != nil {
		t.Fatal(err)
	}

	gate := privacy.NewGate(redactor, store)
	var markdown, page, data strings.Builder
	document := report.OfCommits(answer)
	if err := errors.Join(document.Markdown(t.Context(), &markdown, gate), document.HTML(t.Context(), &page, gate),
		report.JSON(&data, privacy.Redacted(t.Context(), gate, answer), false)); err != nil {
		t.Fatal(err)
	}
	for _, got := range []string{markdown.String(), page.String(), data.String()} {
		if strings.Contains(got, "sesame") || !strings.Contains(got, "excluded-file") || !strings.Contains(got, "module shop") {
			t.Errorf("want only the first summary withheld in\n%s", got)
		}
	}
	if link.Checks[0].Summary != events[0].Output {
		t.Error("the original was changed")
	}
}
