package sessionstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
)

// Refresh brings the whole index up to date. It reads only the transcripts that have changed.
func (s *Store) Refresh(ctx context.Context) error {
	return s.use(ctx, func(db *database) error { return s.refresh(ctx, db) })
}

func (s *Store) refresh(ctx context.Context, db *database) error {
	// The stamps are read before the scan, or a row that another process adds meanwhile would seem gone.
	difference, err := newDifference(db, wholeIndex)
	if err != nil {
		return err
	}

	s.unsearched = nil
	var early preloader
	for _, source := range s.options.Sources {
		for entry, err := range source.Scan(ctx) {
			if err != nil {
				s.unsearched = cmp.Or(s.unsearched, err)
				s.warn(err)
				continue
			}
			if stamped, isChanged := difference.see(source, entry); isChanged {
				early.offer(ctx, stamped)
			}
		}
	}
	preloaded := early.stop()

	if err := ctx.Err(); err != nil {
		return err
	}
	return s.apply(ctx, db, difference, preloaded)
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
	return s.use(ctx, func(db *database) error {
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

// refreshTree reports whether the session id is in the index afterwards.
func (s *Store) refreshTree(ctx context.Context, db *database, id string) (found bool, err error) {
	if id == wholeIndex {
		return false, nil
	}
	root, err := lastKnownRoot(db, id)
	if err != nil {
		return false, err
	}
	difference, err := newDifference(db, root.id)
	if err != nil {
		return false, err
	}

	for _, source := range s.options.Sources {
		if isAnothers := root.source != "" && root.source != source.Name(); isAnothers {
			continue
		}

		// On an error the whole store is refreshed, which reports what cannot be read and goes on.
		entries, err := source.Tree(ctx, root.id, root.locator)
		if err != nil || len(entries) == 0 {
			continue
		}
		for _, entry := range entries {
			difference.see(source, entry)
		}
		if err := s.apply(ctx, db, difference, nil); err != nil {
			return false, err
		}

		err = db.ScanRow([]any{&found}, "SELECT EXISTS (SELECT 1 FROM session WHERE id = ?)", id)
		return found, err
	}
	return false, nil
}

// rootPlace is where a root was last seen. Only id is set for one that is not in the index.
type rootPlace struct{ id, source, locator string }

// lastKnownRoot takes a session that is not in the index for a root.
func lastKnownRoot(db *database, id string) (rootPlace, error) {
	const query = "SELECT id, source, locator FROM session WHERE id = (SELECT root_id FROM session WHERE id = ?)"

	var root rootPlace
	err := db.ScanRow([]any{&root.id, &root.source, &root.locator}, query, id)
	if errors.Is(err, sql.ErrNoRows) {
		return rootPlace{id: id}, nil
	}
	return root, err
}
