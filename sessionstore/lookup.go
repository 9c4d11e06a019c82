package sessionstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"provenance/internal/base/cachedb"
	"provenance/transcript"
)

// Errors of [Store.Get].
var (
	ErrNotFound  = errors.New("no such session")
	ErrAmbiguous = errors.New("ambiguous session id")
)

// Get returns the session whose id is, or alone starts or ends with, id. A hexadecimal id may have any letter case.
// It also takes a [Metadata.Alias], for the newest session that has it.
func (s *Store) Get(ctx context.Context, id string) (Session, error) {
	// The inner query reads only the index of ids. Two matches are enough to show that id is ambiguous.
	const fitsAnEnd = `WHERE id IN (SELECT id FROM session
		WHERE substr(id, 1, ?2) IN (?1, lower(?1)) OR substr(id, -?2) IN (?1, lower(?1)) LIMIT 2)`

	matches, err := s.sessions(ctx, "WHERE id IN (?1, lower(?1))", id)
	if err == nil && len(matches) == 0 {
		matches, err = s.sessions(ctx, "WHERE "+hasAlias+" ORDER BY time_updated DESC, id LIMIT 1", id)
	}
	if err == nil && len(matches) == 0 && id != "" {
		matches, err = s.sessions(ctx, fitsAnEnd, id, len(id))
	}

	switch {
	case err != nil:
		return Session{}, err
	case len(matches) == 0:
		return Session{}, notFound(id)
	case len(matches) > 1:
		return Session{}, fmt.Errorf("%w %q: it fits both %s and %s", ErrAmbiguous, id, matches[0].ID, matches[1].ID)
	}
	return matches[0], nil
}

// hasAlias repeats the condition of session_by_alias, without which SQLite would not use it.
const hasAlias = "(alias = ?1 AND alias <> '')"

func notFound(id string) error { return fmt.Errorf("%w: %.80q", ErrNotFound, id) }

// sessions is [selectSessions] as an operation of its own.
func (s *Store) sessions(ctx context.Context, clauses string, args ...any) (sessions []Session, err error) {
	err = s.use(ctx, func(db *database) error {
		sessions, err = selectSessions(db, clauses, args...)
		return err
	})
	return sessions, err
}

const oldestFirst = " ORDER BY time_created, id"

// Tree returns a root and all its descendants, oldest first.
func (s *Store) Tree(ctx context.Context, rootID string) (sessions []Session, err error) {
	return s.sessions(ctx, "WHERE root_id = ?"+oldestFirst, rootID)
}

// During returns the sessions that have entries between two times, oldest first.
func (s *Store) During(ctx context.Context, from, to time.Time) (sessions []Session, err error) {
	return s.sessions(ctx, "WHERE time_updated >= ? AND time_first <= ?"+oldestFirst, from.UnixMilli(), to.UnixMilli())
}

// Events streams a session's events from its source. An error ends the stream.
func (s *Store) Events(ctx context.Context, id string) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		entry, err := s.locate(ctx, id)
		if err != nil {
			yield(transcript.Event{}, err)
			return
		}
		s.held.Load().or(entry.stamp, entry.source.Events(ctx, entry.locator))(yield)
	}
}

func (s *Store) locate(ctx context.Context, id string) (entry stampedEntry, err error) {
	var name string
	err = s.use(ctx, func(db *database) error {
		return db.ScanRow([]any{&name, &entry.locator, &entry.stamp}, "SELECT source, locator, stamp FROM session WHERE id = ?", id)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return entry, notFound(id)
	}
	if err != nil {
		return entry, err
	}

	// Another process may have indexed it, from a source that this one lacks.
	at := slices.IndexFunc(s.options.Sources, func(source Source) bool { return source.Name() == name })
	if at < 0 {
		return entry, notFound(id)
	}
	entry.source = s.options.Sources[at]
	return entry, nil
}

// Versions returns, for those of the ids that are in the index, a number that changes with the session's transcript.
func (s *Store) Versions(ctx context.Context, ids []string) (map[string]int64, error) {
	if len(ids) == 0 {
		return map[string]int64{}, nil
	}
	return s.versions(ctx, "WHERE id IN (SELECT value FROM json_each(?))", cachedb.JSONArray(ids))
}

// AllVersions is [Store.Versions] for every session.
func (s *Store) AllVersions(ctx context.Context) (map[string]int64, error) {
	return s.versions(ctx, "")
}

func (s *Store) versions(ctx context.Context, where string, args ...any) (map[string]int64, error) {
	type row struct {
		id    string
		stamp int64
	}

	versions := map[string]int64{}
	err := s.use(ctx, func(db *database) error {
		rows, err := selectAll(db, func(r *row) []any { return []any{&r.id, &r.stamp} },
			"SELECT id, stamp FROM session "+where, args...)
		for _, r := range rows {
			versions[r.id] = r.stamp
		}
		return err
	})
	return versions, err
}
