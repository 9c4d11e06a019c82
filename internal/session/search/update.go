package search

import (
	"context"
	"slices"

	"provenance/internal/base/cachedb"
	"provenance/internal/base/files"
	"provenance/internal/base/parallel"
)

// batchBytes is how much text goes into one transaction. What an interrupted update has written stays.
const batchBytes = 8 << 20

// update brings the index in line with the store. It returns the transcripts that could not be read to their end.
func (x *Index) update(ctx context.Context) (unread []reading, err error) {
	// These are read first, or a session that another process adds meanwhile would seem gone.
	indexed, err := x.versions()
	if err != nil {
		return nil, err
	}
	current, err := x.currentVersions(ctx)
	if err != nil {
		return nil, err
	}

	var changed []string
	for id, version := range current {
		if known := indexed[id]; known == nil || *known != version {
			changed = append(changed, id)
		}
	}
	if err := x.write(ctx, nil, goneFrom(current, indexed)); err != nil {
		return nil, err
	}

	// Most ids start with their time, and steps in the order of time make the smallest index.
	slices.Sort(changed)
	return x.readAll(ctx, changed, current)
}

// Prune erases the sessions that are gone. It reads no transcript, and makes no index where there is none.
func (x *Index) Prune(ctx context.Context) error {
	if !files.Exists(x.Path) {
		return nil
	}

	return x.use(ctx, func() error {
		indexed, err := x.versions()
		if err != nil {
			return err
		}
		current, err := x.currentVersions(ctx)
		if err != nil {
			return err
		}
		return x.write(ctx, nil, goneFrom(current, indexed))
	})
}

func goneFrom(current map[string]int64, indexed map[string]*int64) (gone []string) {
	for id := range indexed {
		if _, isPresent := current[id]; !isPresent {
			gone = append(gone, id)
		}
	}
	return gone
}

// versions has nil for a session that must be read again.
func (x *Index) versions() (map[string]*int64, error) {
	versions := map[string]*int64{}
	var id string
	var version *int64
	note := func() { versions[id] = version }

	err := eachRow(x.db, []any{&id, &version}, note, "SELECT id, version FROM session")
	return versions, err
}

// startReading reads transcripts on every core. The caller must drain the channel, even after it has ended ctx.
func (x *Index) startReading(ctx context.Context, ids []string, versions map[string]int64) <-chan reading {
	readings := make(chan reading, 64)
	go func() {
		defer close(readings)

		// Each reading has its own error, and the caller knows when ctx has ended.
		_ = parallel.Each(ctx, ids, func(_ int, id string) error {
			readings <- x.read(ctx, id, versions[id])
			return nil
		})
	}()
	return readings
}

// readAll reads transcripts, and writes them in batches.
func (x *Index) readAll(ctx context.Context, ids []string, versions map[string]int64) (unread []reading, err error) {
	ctx, stop := context.WithCancel(ctx)
	readings := x.startReading(ctx, ids, versions)
	defer func() {
		stop()
		for range readings {
		}
		x.progress(len(ids), len(ids))
	}()

	var batch []reading
	var done, size int
	for r := range readings {
		if r.err != nil {
			unread = append(unread, reading{session: r.session, err: r.err})
		}

		batch = append(batch, r)
		size += r.size
		if size >= batchBytes {
			if err := x.write(ctx, batch, nil); err != nil {
				return nil, err
			}
			batch = nil
			size = 0
		}

		done++
		x.progress(done, len(ids)+1) // the last batch has yet to be written
	}
	return unread, x.write(ctx, batch, nil)
}

func (x *Index) progress(done, total int) {
	if x.Progress != nil && total > 0 {
		x.Progress(done, total)
	}
}

// write takes turns with another process that is building the index, for up to a minute.
func (x *Index) write(ctx context.Context, batch []reading, gone []string) error {
	const attempts = 12

	if ctx.Err() != nil || len(batch)+len(gone) == 0 {
		return ctx.Err()
	}

	var err error
	for range attempts {
		err = writeBatch(x.db, batch, gone)
		if !cachedb.IsBusy(err) || ctx.Err() != nil {
			break
		}
	}

	// The log still has the pages as they were. If a reader keeps it, it goes when the last one closes.
	if err == nil && len(gone) > 0 {
		_, err = x.db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	}
	return err
}
