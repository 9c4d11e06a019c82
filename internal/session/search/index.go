// Package search finds sessions by what they were asked, said, thought, ran and wrote. It ranks them by
// the words of a query (rank.go), and lists the steps that have the query as it is written (match.go).
//
// It keeps an index of its own, with SQLite's FTS5, which a search first brings up to date. So no
// other command pays for it. The index only proposes steps: each is then matched against its text,
// which can be redacted first.
package search

import (
	"context"
	"database/sql"
	"fmt"
	"sync"

	"provenance/internal/base/cachedb"
	"provenance/sessionstore"
)

// A step's id starts with its time, so that FTS5 yields the newest first and need not sort.
// Its body is the searched part of its event, as JSON. The table "term" has the same ids.
// The table "stem" has those of "passage", which passage.go explains.
var schema = cachedb.Schema{Version: 3, SQL: `
CREATE TABLE IF NOT EXISTS session (
	number  INTEGER PRIMARY KEY,
	id      TEXT NOT NULL UNIQUE,
	root_id TEXT NOT NULL,
	agent   TEXT NOT NULL,
	version INTEGER
);
CREATE TABLE IF NOT EXISTS body (
	number INTEGER PRIMARY KEY,
	json   BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS step (
	id      INTEGER PRIMARY KEY,
	session INTEGER NOT NULL,
	seq     INTEGER NOT NULL,
	hash    INTEGER NOT NULL,
	body    INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS step_by_session ON step (session, seq);
CREATE TABLE IF NOT EXISTS edited (
	session INTEGER NOT NULL,
	path    TEXT NOT NULL,
	PRIMARY KEY (session, path)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE IF NOT EXISTS term USING fts5(words, content='', contentless_delete=1, tokenize='ascii');
CREATE TABLE IF NOT EXISTS passage (
	id         INTEGER PRIMARY KEY,
	first_seq  INTEGER NOT NULL,
	last_seq   INTEGER NOT NULL,
	first_time INTEGER NOT NULL,
	last_time  INTEGER NOT NULL
);
CREATE VIRTUAL TABLE IF NOT EXISTS stem USING fts5(tokens, content='', contentless_delete=1, tokenize='ascii', detail=none);
`}

// Index searches the sessions of a store. It is opened on first use, and is safe for concurrent use,
// also by several processes.
type Index struct {
	Store *sessionstore.Store
	// Fetched, if set, has the snapshots that were fetched from other machines.
	Fetched *sessionstore.Store
	// Path is the index's file. Without one, or if it cannot be used, the index is kept in memory.
	Path string
	// Progress, if set, is told how many of the new and changed transcripts have been read.
	Progress func(done, total int)
	// Warn, if set, is told why the file cannot be used.
	Warn func(error)

	mutex    sync.Mutex
	db       *sql.DB
	inMemory bool
}

// Close releases the index.
func (x *Index) Close() error {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	return x.close()
}

func (x *Index) close() error {
	if x.db == nil {
		return nil
	}

	db := x.db
	x.db = nil
	return db.Close()
}

// use runs an operation on the index. A spoiled file is started anew, and one that cannot be
// written gives way to memory, so that neither costs an answer.
func (x *Index) use(ctx context.Context, operation func() error) error {
	x.mutex.Lock()
	defer x.mutex.Unlock()

	wasRemoved := false
	for {
		err := x.open()
		if err == nil {
			err = operation()
			if !cachedb.IsFault(err) {
				return err // none, or one that another index would not cure
			}
		}

		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case x.inMemory:
			return fmt.Errorf("search index: %w", err)
		}

		_ = x.close() // it has failed already
		if !wasRemoved && cachedb.RemoveIfSpoiled(x.Path, err) {
			wasRemoved = true
			continue
		}

		x.inMemory = true
		if x.Warn != nil {
			x.Warn(fmt.Errorf("every transcript has to be read, since %s cannot be used: %w", x.Path, err))
		}
	}
}

func (x *Index) open() (err error) {
	x.inMemory = x.inMemory || x.Path == ""
	switch {
	case x.db != nil: // it is open already
	case x.inMemory:
		x.db, err = schema.OpenMemory()
	default:
		if x.db, err = schema.OpenFile(x.Path); err == nil {
			x.db.SetMaxOpenConns(2) // for the two halves of an answer
		}
	}
	return err
}
