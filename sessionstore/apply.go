package sessionstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A batch is a tenth of the work, within these bounds. Each commit rewrites much of every index, but a
// large batch is more for a kill to lose, and a longer wait for other processes.
const (
	minBatch = 1000
	maxBatch = 10_000
)

type loadedEntry struct {
	stampedEntry
	record Record
	err    error
}

// apply writes a difference. New rows go in before old ones go, so that another process never
// finds a session missing just because it changed.
func (s *Store) apply(ctx context.Context, db *sql.DB, d *difference) error {
	loading, stop := context.WithCancel(ctx)
	defer stop()
	var displaced []loadedEntry
	done := 0
	for batch := range loadBatches(loading, d.changed) {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.progress(done, len(d.changed))
		lost, err := s.write(db, nil, batch)
		if err != nil {
			return err
		}
		displaced, done = append(displaced, lost...), done+len(batch)
	}
	s.progress(done, len(d.changed))
	gone := d.gone()
	if len(gone) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	// A file that has moved lost to its own old row, and gets its turn now.
	_, err := s.write(db, gone, displaced)
	return err
}

// loadBatches reads the next batch, on every core, while the last one is being written.
func loadBatches(ctx context.Context, entries []stampedEntry) <-chan []loadedEntry {
	batches := make(chan []loadedEntry)
	go func() {
		defer close(batches)
		for chunk := range slices.Chunk(entries, min(max(len(entries)/10, minBatch), maxBatch)) {
			batch := make([]loadedEntry, len(chunk))
			var next atomic.Int64
			var workers sync.WaitGroup
			for range min(runtime.GOMAXPROCS(0), len(chunk)) {
				workers.Go(func() {
					for i := next.Add(1) - 1; i < int64(len(chunk)) && ctx.Err() == nil; i = next.Add(1) - 1 {
						record, err := chunk[i].source.Load(ctx, chunk[i].locator)
						batch[i] = loadedEntry{chunk[i], record, err}
					}
				})
			}
			workers.Wait()
			select {
			case batches <- batch:
			case <-ctx.Done():
				return
			}
		}
	}()
	return batches
}

// write forgets stamps and stores entries, in one transaction. It returns the entries that lost to
// another with the same id. Those, like unreadable ones, leave no stamp and are read again next time.
func (s *Store) write(db *sql.DB, forget []int64, entries []loadedEntry) (lost []loadedEntry, err error) {
	tx, err := db.Begin()
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after the commit
	for _, table := range []string{"session", "not_session"} {
		if _, err := tx.Exec("DELETE FROM "+table+" WHERE stamp IN (SELECT value FROM json_each(?))", jsonArray(forget)); err != nil {
			return nil, err
		}
	}
	insert, err := tx.Prepare(upsert)
	if err != nil {
		return nil, err
	}
	defer insert.Close()
	for _, entry := range entries {
		switch {
		case errors.Is(entry.err, ErrNotSession):
			_, err = tx.Exec("INSERT OR IGNORE INTO not_session VALUES (?)", entry.stamp)
		case errors.Is(entry.err, fs.ErrNotExist): // deleted since the scan
		case entry.err != nil:
			s.warn(entry.err)
		default:
			var result sql.Result
			if result, err = insert.Exec(upsertValues(entry.stampedEntry, entry.record)...); err == nil {
				if written, _ := result.RowsAffected(); written == 0 {
					lost = append(lost, entry)
				}
			}
		}
		if err != nil {
			return nil, fmt.Errorf("index %s: %w", entry.locator, err)
		}
	}
	return lost, tx.Commit()
}
