package sessionstore

import (
	"context"
	"errors"
	"iter"

	"provenance/transcript"
)

// Source feeds a store with sessions. Its methods may be called from several goroutines at once.
type Source interface {
	// Name tells this source's entries from the others' in the index.
	Name() string
	// Scan yields every entry, without opening transcripts. It may go on after an error,
	// which names the place that could not be read. A store that does not exist is no error.
	Scan(ctx context.Context) iter.Seq2[Entry, error]
	// Tree returns the entries of the root session id and all its descendants, or none.
	// lastLocator is where the root was last seen, or empty: while it holds, nothing is searched.
	// A source that can find a subagent's tree as cheaply may do so.
	Tree(ctx context.Context, id, lastLocator string) ([]Entry, error)
	// Load describes the session at locator, reading as little as it can.
	// It returns ErrNotSession for an entry that is not to be listed.
	Load(ctx context.Context, locator string) (Record, error)
	// Events streams the session at locator in rising Seq. An error ends the stream; damage that
	// can be stepped over is an event instead (see [transcript.Event.Unreadable]).
	Events(ctx context.Context, locator string) iter.Seq2[transcript.Event, error]
}

// Entry is a place that may hold a session. Only its source knows what the fields mean.
type Entry struct {
	Locator string
	// Version changes whenever Load would give another result.
	Version string
}

// Record is what the index keeps of a session. The store cuts Title down to one short line.
type Record struct {
	Session
	// FirstEvent is the time of the oldest event, where that is before Time.Created, as in a fork.
	FirstEvent int64
}

// ErrNotSession is what [Source.Load] returns for a file of another kind, or a fork's copy of a subagent.
var ErrNotSession = errors.New("not a session")
