// Package sessiontest gives a test a store of sessions that it makes up, with no agent's format in between.
package sessiontest

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"testing"

	"provenance/sessionstore"
	"provenance/transcript"
)

// ID returns a well-formed session id for a number.
func ID(n int) string { return fmt.Sprintf("00000000-0000-7000-8000-%012d", n) }

// Session is a root, or a direct child of one. Its times are those of its first and last event.
type Session struct {
	ID, ParentID, Title, Directory string
	Metadata                       sessionstore.Metadata
	// Events are numbered from 1, unless they have a Seq.
	Events []transcript.Event
}

// Source has sessions of the agent omp. A locator is a session's id.
type Source []Session

// Open returns a refreshed store in memory, which lasts as long as the test.
func Open(t testing.TB, sources ...sessionstore.Source) *sessionstore.Store {
	t.Helper()
	store, err := sessionstore.Open(sessionstore.Options{Sources: sources})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })

	if err := store.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	return store
}

// Name implements [sessionstore.Source].
func (Source) Name() string { return "omp" }

// Scan implements [sessionstore.Source].
func (s Source) Scan(context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for _, session := range s {
			if !yield(session.entry(), nil) {
				return
			}
		}
	}
}

// Tree implements [sessionstore.Source].
func (s Source) Tree(_ context.Context, id, _ string) (entries []sessionstore.Entry, _ error) {
	for _, session := range s {
		if session.ID == id || session.ParentID == id {
			entries = append(entries, session.entry())
		}
	}
	return entries, nil
}

// Load implements [sessionstore.Source].
func (s Source) Load(_ context.Context, id string) (sessionstore.Record, error) {
	session := s.find(id)
	record := sessionstore.Record{Session: sessionstore.Session{
		ID: id, ParentID: session.ParentID, RootID: cmp.Or(session.ParentID, id), Agent: s.Name(),
		Title: session.Title, Location: sessionstore.Location{Directory: session.Directory}, Metadata: session.Metadata,
	}}
	for _, event := range session.Events {
		record.Time = sessionstore.Time{Created: cmp.Or(record.Time.Created, event.Time), Updated: event.Time}
	}
	return record, nil
}

// Events implements [sessionstore.Source].
func (s Source) Events(_ context.Context, id string) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		for i, event := range s.find(id).Events {
			event.Seq = cmp.Or(event.Seq, int64(i+1))
			if !yield(event, nil) {
				return
			}
		}
	}
}

func (s Source) find(id string) Session {
	return s[slices.IndexFunc(s, func(session Session) bool { return session.ID == id })]
}

func (s Session) entry() sessionstore.Entry {
	return sessionstore.Entry{Locator: s.ID, Version: fmt.Sprint(s.Events)}
}
