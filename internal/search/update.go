package search

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"provenance/internal/cachedb"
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
	if err := x.Store.Refresh(ctx); err != nil {
		return nil, err
	}
	current, err := x.Store.AllVersions(ctx)
	if err != nil {
		return nil, err
	}

	var changed, gone []string
	for id, version := range current {
		if known := indexed[id]; known == nil || *known != version {
			changed = append(changed, id)
		}
	}
	for id := range indexed {
		if _, isPresent := current[id]; !isPresent {
			gone = append(gone, id)
		}
	}
	if err := x.write(ctx, nil, gone); err != nil {
		return nil, err
	}

	// Most ids start with their time, and steps in the order of time make the smallest index.
	slices.Sort(changed)
	return x.readAll(ctx, changed, current)
}

// versions has nil for a session that must be read again.
func (x *Index) versions() (map[string]*int64, error) {
	versions := map[string]*int64{}
	var id string
	var version *int64
	err := eachRow(x.db, []any{&id, &version}, func() { versions[id] = version }, "SELECT id, version FROM session")
	return versions, err
}

// readAll reads transcripts on every core, and writes them in batches.
func (x *Index) readAll(ctx context.Context, ids []string, versions map[string]int64) (unread []reading, err error) {
	ctx, stop := context.WithCancel(ctx)
	readings := make(chan reading, 64)
	go func() {
		var readers errgroup.Group
		readers.SetLimit(runtime.GOMAXPROCS(0))
		for i := 0; i < len(ids) && ctx.Err() == nil; i++ {
			readers.Go(func() error {
				readings <- read(ctx, x.Store, ids[i], versions[ids[i]])
				return nil
			})
		}
		_ = readers.Wait() // each reading has its own error
		close(readings)
	}()
	defer func() {
		stop()
		for range readings {
		}
		x.progress(len(ids), len(ids))
	}()

	var batch []reading
	done, size := 0, 0
	for r := range readings {
		if r.err != nil {
			unread = append(unread, reading{session: r.session, err: r.err})
		}

		batch = append(batch, r)
		if size += r.size; size >= batchBytes {
			if err := x.write(ctx, batch, nil); err != nil {
				return nil, err
			}
			batch = nil
			size = 0
		}

		done++
		x.progress(done, len(ids)+1)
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

	err := ctx.Err()
	for i := 0; i < attempts && ctx.Err() == nil && len(batch)+len(gone) > 0; i++ {
		if err = writeBatch(x.db, batch, gone); !cachedb.IsBusy(err) {
			break
		}
	}
	return err
}
