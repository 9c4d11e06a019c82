package sessionstore

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync/atomic"
	"testing"

	"provenance/transcript"
)

// mapSource holds sessions by locator, and counts how often it is read.
type mapSource struct {
	sessions     map[string]Session
	loads, scans atomic.Int64
}

func sourceOf(sessions ...Session) *mapSource {
	source := &mapSource{sessions: map[string]Session{}}
	for _, session := range sessions {
		source.sessions["at/"+session.ID] = session
	}
	return source
}

func (m *mapSource) Name() string { return "map" }

func (m *mapSource) entries(keep func(Session) bool) (entries []Entry) {
	for _, locator := range slices.Sorted(maps.Keys(m.sessions)) {
		if keep(m.sessions[locator]) {
			entries = append(entries, Entry{locator, fmt.Sprint(m.sessions[locator])})
		}
	}
	return entries
}

func (m *mapSource) Scan(context.Context) iter.Seq2[Entry, error] {
	m.scans.Add(1)
	return func(yield func(Entry, error) bool) {
		for _, entry := range m.entries(func(Session) bool { return true }) {
			if !yield(entry, nil) {
				return
			}
		}
	}
}

func (m *mapSource) Tree(_ context.Context, id, _ string) ([]Entry, error) {
	return m.entries(func(session Session) bool { return session.RootID == id }), nil
}

func (m *mapSource) Load(_ context.Context, locator string) (Record, error) {
	m.loads.Add(1)
	return Record{Session: m.sessions[locator]}, nil
}

func (m *mapSource) Events(context.Context, string) iter.Seq2[transcript.Event, error] {
	return func(func(transcript.Event, error) bool) {}
}

func root(id string, created, updated int64) Session {
	return Session{ID: id, RootID: id, Title: id, Time: Time{created, updated}}
}

func child(id, parent string, updated int64) Session {
	return Session{ID: id, ParentID: parent, RootID: parent, Title: id, Time: Time{100, updated}}
}

// fataler is what testing.T and rapid.T share.
type fataler interface {
	Fatal(...any)
	Cleanup(func())
}

func open(t fataler, path string, source Source) *Store {
	store, err := Open(Options{Path: path, Sources: []Source{source}, Warn: func(err error) { t.Fatal(err) }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func refreshed(t fataler, path string, source Source) *Store {
	store := open(t, path, source)
	if err := store.Refresh(context.Background()); err != nil {
		t.Fatal(err)
	}
	return store
}

func mustList(t fataler, store *Store, query Query) Page {
	page, err := store.List(context.Background(), query)
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func idsOf(sessions []Session) (ids []string) {
	for _, session := range sessions {
		ids = append(ids, session.ID)
	}
	return ids
}

func wantIDs(t *testing.T, store *Store, query Query, want ...string) {
	t.Helper()
	if got := idsOf(mustList(t, store, query).Data); !slices.Equal(got, want) {
		t.Errorf("List(%+v) = %q, want %q", query, got, want)
	}
}
