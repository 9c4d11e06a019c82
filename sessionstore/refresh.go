package sessionstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"hash/fnv"
	"slices"
)

// Refresh brings the whole index up to date. It reads only the transcripts that have changed.
func (s *Store) Refresh(ctx context.Context) error {
	return s.use(ctx, func(db *sql.DB) error { return s.refresh(ctx, db) })
}

func (s *Store) refresh(ctx context.Context, db *sql.DB) error {
	// The stamps are read before the scan, or a row that another process adds meanwhile would seem gone.
	difference, err := newDifference(db, "SELECT stamp FROM session UNION ALL SELECT stamp FROM not_session")
	if err != nil {
		return err
	}

	s.unsearched = nil
	for _, source := range s.options.Sources {
		for entry, err := range source.Scan(ctx) {
			if err != nil {
				s.unsearched = cmp.Or(s.unsearched, err)
				s.warn(err)
				continue
			}
			difference.see(source, entry)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.apply(ctx, db, difference)
}

// Unsearched returns why the last [Store.Refresh] could not look into some directory or database, or nil.
func (s *Store) Unsearched() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.unsearched
}

// RefreshTrees brings the trees of the given sessions up to date, at a cost that does not grow with
// the store. Only an id that no source finds that way, such as a subagent's, refreshes everything.
func (s *Store) RefreshTrees(ctx context.Context, ids ...string) error {
	return s.use(ctx, func(db *sql.DB) error {
		for _, id := range ids {
			found, err := s.refreshTree(ctx, db, id)
			if err != nil {
				return err
			}
			if !found {
				return s.refresh(ctx, db)
			}
		}
		return nil
	})
}

func (s *Store) refreshTree(ctx context.Context, db *sql.DB, id string) (found bool, err error) {
	rootID, lastSource, lastLocator := id, "", ""
	err = db.QueryRow("SELECT id, source, locator FROM session WHERE id = (SELECT root_id FROM session WHERE id = ?)", id).
		Scan(&rootID, &lastSource, &lastLocator)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return false, err
	}
	difference, err := newDifference(db, "SELECT stamp FROM session WHERE root_id = ?", rootID)
	if err != nil {
		return false, err
	}
	for _, source := range s.options.Sources {
		if lastSource != "" && lastSource != source.Name() {
			continue
		}
		// On an error the whole store is refreshed, which reports what cannot be read and goes on.
		entries, err := source.Tree(ctx, rootID, lastLocator)
		if err != nil || len(entries) == 0 {
			continue
		}
		for _, entry := range entries {
			difference.see(source, entry)
		}
		if err := s.apply(ctx, db, difference); err != nil {
			return false, err
		}
		err = db.QueryRow("SELECT EXISTS (SELECT 1 FROM session WHERE id = ?)", id).Scan(&found)
		return found, err
	}
	return false, nil
}

type stampedEntry struct {
	source  Source
	locator string
	stamp   int64
}

// difference compares the index with what the sources have now.
type difference struct {
	// seen has every known stamp, and whether a source still has it.
	seen    map[int64]bool
	changed []stampedEntry
}

func newDifference(db *sql.DB, stampQuery string, args ...any) (*difference, error) {
	stamps, err := selectColumn[int64](db, stampQuery, args...)
	seen := make(map[int64]bool, len(stamps))
	for _, stamp := range stamps {
		seen[stamp] = false
	}
	return &difference{seen: seen}, err
}

func (d *difference) see(source Source, entry Entry) {
	hash := fnv.New64a()
	hash.Write([]byte(source.Name() + "\x00" + entry.Locator + "\x00" + entry.Version))
	stamp := int64(hash.Sum64())
	if _, known := d.seen[stamp]; !known {
		d.changed = append(d.changed, stampedEntry{source, entry.Locator, stamp})
	}
	d.seen[stamp] = true
}

func (d *difference) gone() []int64 {
	var stamps []int64
	for stamp, seen := range d.seen {
		if !seen {
			stamps = append(stamps, stamp)
		}
	}
	slices.Sort(stamps)
	return stamps
}
