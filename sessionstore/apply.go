package sessionstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"provenance/internal/base/cachedb"
)

// apply writes a difference. New rows go in before old ones go, so that another process never
// finds a session missing just because it changed.
func (s *Store) apply(ctx context.Context, db *database, d *difference, preloaded []loadedEntry) error {
	loading, stop := context.WithCancel(ctx)
	defer stop()

	var displaced []loadedEntry
	done := 0
	for batch := range loadBatches(loading, d.changed, preloaded) {
		if err := ctx.Err(); err != nil {
			return err // the batch may be incomplete
		}
		s.progress(done, len(d.changed))

		err := inTransaction(db, func(tx *sql.Tx) error {
			lost, err := s.write(tx, batch)
			displaced = append(displaced, lost...)
			return err
		})
		if err != nil {
			return err
		}
		done += len(batch)
	}
	s.progress(done, len(d.changed))

	gone := d.gone()
	if len(gone) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}

	var forgotten int64
	err := inTransaction(db, func(tx *sql.Tx) (err error) {
		if forgotten, err = forget(tx, d.rootID, gone); err != nil {
			return err
		}

		// A file that has moved lost to its own old row, and gets its turn now.
		_, err = s.write(tx, displaced)
		return err
	})

	if err == nil && s.options.Changed != nil {
		s.options.Changed(forgotten > 0)
	}

	// While another process has the index open, the log would keep the titles that were just deleted.
	if err == nil && forgotten > 0 {
		_, err = db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	}
	return err
}

func inTransaction(db *database, work func(*sql.Tx) error) error {
	tx, err := db.pool.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after the commit

	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// forget deletes the rows with some stamps, and counts the sessions among them. Given the root that they belong to,
// it searches only that tree.
func forget(tx *sql.Tx, rootID string, stamps []int64) (sessions int64, err error) {
	const hasStamp = "stamp IN (SELECT value FROM json_each(?1))"
	list := cachedb.JSONArray(stamps)

	var deleted sql.Result
	if rootID != wholeIndex {
		deleted, err = tx.Exec("DELETE FROM session WHERE root_id = ?2 AND "+hasStamp, list, rootID)
	} else if _, err = tx.Exec("DELETE FROM not_session WHERE "+hasStamp, list); err == nil {
		// The inner query reads only session_by_root, which is a small part of the table's size.
		const query = "DELETE FROM session WHERE rowid IN (SELECT rowid FROM session WHERE " + hasStamp + ")"
		deleted, err = tx.Exec(query, list)
	}

	if err != nil {
		return 0, err
	}
	return deleted.RowsAffected()
}

// write stores entries, and returns those that lost to another with the same id. Those, like
// unreadable ones, leave no stamp and are read again next time.
func (s *Store) write(tx *sql.Tx, entries []loadedEntry) (lost []loadedEntry, err error) {
	insert, err := tx.Prepare(upsert)
	if err != nil {
		return nil, err
	}
	defer insert.Close()

	for _, entry := range entries {
		hasLost := false
		switch {
		case errors.Is(entry.err, ErrNotSession):
			_, err = tx.Exec("INSERT OR IGNORE INTO not_session VALUES (?)", entry.stamp)
		case errors.Is(entry.err, fs.ErrNotExist):
			// It was deleted since the scan.
		case entry.err != nil:
			s.warn(entry.err)
		default:
			hasLost, err = writeSession(insert, entry)
		}

		if err != nil {
			return nil, fmt.Errorf("index %s: %w", entry.locator, err)
		}
		if hasLost {
			lost = append(lost, entry)
		}
	}
	return lost, nil
}

func writeSession(insert *sql.Stmt, entry loadedEntry) (hasLost bool, err error) {
	result, err := insert.Exec(upsertValues(entry)...)
	if err != nil {
		return false, err
	}
	written, err := result.RowsAffected()
	return written == 0, err
}
