// Package sharetest has what the tests of sharing have in common: a source in memory, a remote and its clones.
package sharetest

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"strings"
	"testing"

	"provenance/internal/git"
	"provenance/internal/testenv"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// SessionID returns a well-formed id for a number.
func SessionID(n int) string { return fmt.Sprintf("00000000-0000-7000-8000-%012d", n) }

// RootID is the root of most tests.
var RootID = SessionID(0)

// Memory is a source with one tree, under RootID unless Root is set.
type Memory struct {
	Root, Title string
	Transcripts map[string][]transcript.Event
}

// Name implements [sessionstore.Source].
func (m *Memory) Name() string { return "omp" }

// Scan implements [sessionstore.Source].
func (m *Memory) Scan(context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for id := range m.Transcripts {
			yield(sessionstore.Entry{Locator: id}, nil)
		}
	}
}

// Tree implements [sessionstore.Source].
func (m *Memory) Tree(context.Context, string, string) ([]sessionstore.Entry, error) { return nil, nil }

// Load implements [sessionstore.Source].
func (m *Memory) Load(_ context.Context, id string) (sessionstore.Record, error) {
	session := sessionstore.Session{ID: id, RootID: m.Root, Agent: "omp", Title: m.Title, Name: m.Title, Time: sessionstore.Time{Created: 1, Updated: 2}}
	if id != m.Root {
		session.ParentID = m.Root
	}
	return sessionstore.Record{Session: session}, nil
}

// Events implements [sessionstore.Source].
func (m *Memory) Events(_ context.Context, id string) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		for _, event := range m.Transcripts[id] {
			if !yield(event, nil) {
				return
			}
		}
	}
}

// NewMemory returns a source whose root has the events.
func NewMemory(events ...transcript.Event) *Memory {
	return &Memory{Root: RootID, Transcripts: map[string][]transcript.Event{RootID: events}}
}

// Reply returns one whose time in seconds is its step.
func Reply(seq int64, text string) transcript.Event {
	return transcript.Event{Seq: seq, Time: seq * 1000, Kind: transcript.Reply, Text: text}
}

// Must fails the test on an error.
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// NewOrigin isolates the test, and returns a bare repository.
func NewOrigin(t *testing.T, options ...string) string {
	home := testenv.Isolate(t)
	testenv.Git(t, home, append([]string{"init", "--bare", "origin.git"}, options...)...)
	testenv.Git(t, home, "config", "--global", "transfer.fsckObjects", "true")
	return filepath.Join(home, "origin.git")
}

// NewClone returns a repository in which sharing with url is on.
func NewClone(t *testing.T, url string, options ...string) git.Repo {
	dir := t.TempDir()
	testenv.Git(t, dir, append([]string{"init"}, options...)...)
	testenv.Git(t, dir, "remote", "add", "origin", url)
	testenv.Git(t, dir, "config", "provenance.remote", "origin")
	testenv.Git(t, dir, "config", "provenance.shareURL", git.Remote{Name: url}.String())
	testenv.Git(t, dir, "config", "provenance.shareSince", "1")
	return git.Repo{Dir: dir}
}

// OpenStore returns a store in memory, which lasts as long as the test.
func OpenStore(t testing.TB, sources ...sessionstore.Source) *sessionstore.Store {
	store := Must(sessionstore.Open(sessionstore.Options{Sources: sources}))(t)
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// ReadShared reads a shared session as the commands do.
func ReadShared(t *testing.T, repo git.Repo, fetcher resolver.Fetcher, id string) (events []transcript.Event, err error) {
	r := resolver.Resolver{Dir: repo.Dir, Store: OpenStore(t), Fetcher: fetcher}
	defer r.Close()
	_, tree, err := r.Find(t.Context(), id)
	if err != nil {
		return nil, err
	}
	for event, err := range r.StoreOf(tree).Events(t.Context(), id) {
		if err != nil {
			return events, err
		}
		events = append(events, event)
	}
	return events, nil
}

// The files of the smallest snapshot, with placeholders.
const (
	GoodChunk    = `{"seq":1,"time":1,"kind":"reply","text":"hello"}` + "\n"
	GoodManifest = `{"version":1,"root":"ROOT","sessions":[{"id":"ROOT","chunks":[{"size":49,"first":1}]}MORE]}`
	GoodHeader   = `{"id":"ROOT","agent":"omp","transcript":"/etc/passwd"}`
)

// Placeholders puts ids into such files.
var Placeholders = strings.NewReplacer("ROOT", RootID, "ONE", SessionID(1), "TWO", SessionID(2), "MORE", "")
