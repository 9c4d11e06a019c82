package sessionstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"provenance/transcript"
)

// Errors of [Store.Get].
var (
	ErrNotFound  = errors.New("no such session")
	ErrAmbiguous = errors.New("ambiguous session id")
)

// Get returns the session whose id is, or alone starts or ends with, id. A hexadecimal id may have any letter case.
func (s *Store) Get(ctx context.Context, id string) (Session, error) {
	var matches []Session
	err := s.use(ctx, func(db *sql.DB) (err error) {
		matches, err = selectSessions(db, "WHERE id IN (?1, lower(?1))", id)
		if err == nil && len(matches) == 0 && id != "" {
			matches, err = selectSessions(db, `WHERE id IN (SELECT id FROM session
				WHERE substr(id, 1, ?2) IN (?1, lower(?1)) OR substr(id, -?2) IN (?1, lower(?1)) LIMIT 2)`, id, len(id))
		}
		return err
	})
	switch {
	case err != nil:
		return Session{}, err
	case len(matches) == 0:
		return Session{}, fmt.Errorf("%w: %.80q", ErrNotFound, id)
	case len(matches) > 1:
		return Session{}, fmt.Errorf("%w %q: it fits both %s and %s", ErrAmbiguous, id, matches[0].ID, matches[1].ID)
	}
	return matches[0], nil
}

// Tree returns a root and all its descendants, oldest first.
func (s *Store) Tree(ctx context.Context, rootID string) (sessions []Session, err error) {
	err = s.use(ctx, func(db *sql.DB) error {
		sessions, err = selectSessions(db, "WHERE root_id = ? ORDER BY time_created, id", rootID)
		return err
	})
	return sessions, err
}

// Spanning returns the sessions that have entries both before and after one of the times, to the second.
func (s *Store) Spanning(ctx context.Context, times []time.Time) ([]Session, error) {
	if len(times) == 0 {
		return nil, nil
	}
	seconds := make([]int64, len(times))
	for i, t := range times {
		seconds[i] = t.Unix()
	}
	slices.Sort(seconds)
	type span struct{ row, first, last int64 }
	var sessions []Session
	err := s.use(ctx, func(db *sql.DB) error {
		spans, err := selectAll(db, func(s *span) []any { return []any{&s.row, &s.first, &s.last} },
			"SELECT rowid, time_first / 1000, time_updated / 1000 FROM session WHERE time_updated >= ? * 1000 AND time_first / 1000 <= ?",
			seconds[0], seconds[len(seconds)-1])
		if err != nil {
			return err
		}
		var rows []int64
		for _, span := range spans {
			if i, _ := slices.BinarySearch(seconds, span.first); i < len(seconds) && seconds[i] <= span.last {
				rows = append(rows, span.row)
			}
		}
		sessions, err = selectSessions(db, "WHERE rowid IN (SELECT value FROM json_each(?)) ORDER BY time_created, id", jsonArray(rows))
		return err
	})
	return sessions, err
}

// Listing is what a table of sessions shows beside a session's own fields.
type Listing struct {
	// ShortID is the end of the id where [Store.Get] knows the session by it, and otherwise the whole id.
	// It is not the start, which UUIDv7 ids of the same minute share.
	ShortID  string
	Children int
}

// Listings returns a Listing for each of the sessions, in order.
func (s *Store) Listings(ctx context.Context, sessions []Session) ([]Listing, error) {
	const length = 8
	listings, endings := make([]Listing, len(sessions)), make([]string, len(sessions))
	for i, session := range sessions {
		endings[i] = session.ID[max(0, len(session.ID)-length):]
	}
	err := s.use(ctx, func(db *sql.DB) error {
		fitting, err := selectColumn[string](db, `WITH ending AS (SELECT value FROM json_each(?1))
			SELECT id FROM session WHERE substr(id, 1, ?2) IN ending OR substr(id, -?2) IN ending`, jsonArray(endings), length)
		uses := map[string]int{}
		for _, id := range fitting {
			uses[id[:min(len(id), length)]]++
			uses[id[max(0, len(id)-length):]]++
		}
		for i := 0; i < len(sessions) && err == nil; i++ {
			listings[i].ShortID = sessions[i].ID
			if uses[endings[i]] == 1 && !strings.HasPrefix(endings[i], "-") {
				listings[i].ShortID = endings[i]
			}
			err = db.QueryRow("SELECT count(*) FROM session WHERE parent_id = ?", sessions[i].ID).Scan(&listings[i].Children)
		}
		return err
	})
	return listings, err
}

// Events streams a session's events from its source. An error ends the stream.
func (s *Store) Events(ctx context.Context, id string) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		var name, locator string
		err := s.use(ctx, func(db *sql.DB) error {
			return db.QueryRow("SELECT source, locator FROM session WHERE id = ?", id).Scan(&name, &locator)
		})
		i := slices.IndexFunc(s.options.Sources, func(source Source) bool { return source.Name() == name })
		if errors.Is(err, sql.ErrNoRows) || err == nil && i < 0 {
			err = fmt.Errorf("%w: %.80q", ErrNotFound, id)
		}
		if err != nil {
			yield(transcript.Event{}, err)
			return
		}
		s.options.Sources[i].Events(ctx, locator)(yield)
	}
}

// During returns the sessions that have entries between two times, oldest first.
func (s *Store) During(ctx context.Context, from, to time.Time) (sessions []Session, err error) {
	err = s.use(ctx, func(db *sql.DB) error {
		sessions, err = selectSessions(db, "WHERE time_updated >= ? AND time_first <= ? ORDER BY time_created, id",
			from.UnixMilli(), to.UnixMilli())
		return err
	})
	return sessions, err
}

// Versions returns, for those of the ids that are in the index, a number that changes with the session's transcript.
func (s *Store) Versions(ctx context.Context, ids []string) (map[string]int64, error) {
	return s.versions(ctx, "WHERE id IN (SELECT value FROM json_each(?))", jsonArray(ids))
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
	err := s.use(ctx, func(db *sql.DB) error {
		rows, err := selectAll(db, func(r *row) []any { return []any{&r.id, &r.stamp} },
			"SELECT id, stamp FROM session "+where, args...)
		for _, r := range rows {
			versions[r.id] = r.stamp
		}
		return err
	})
	return versions, err
}
