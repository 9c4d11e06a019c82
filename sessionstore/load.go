package sessionstore

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"provenance/internal/base/parallel"
)

// A batch is a fifth of the work, within these bounds. Each commit rewrites much of every index, but a
// large batch is more for a kill to lose, and a longer wait for other processes.
const (
	minBatch = 1000
	maxBatch = 10_000
)

// loadedEntry is an entry with what its source said of it.
type loadedEntry struct {
	stampedEntry
	record Record
	err    error
}

func load(ctx context.Context, entry stampedEntry) loadedEntry {
	record, err := entry.source.Load(ctx, entry.locator)
	return loadedEntry{entry, record, err}
}

// preloader loads the first changed entries while the scan, which uses only one core, is still going.
type preloader struct {
	queue   chan stampedEntry
	offered int
	stopped atomic.Bool
	worker  sync.WaitGroup
	loaded  []loadedEntry
}

// offer never waits. It takes entries without a gap, until it has a batch of them.
func (p *preloader) offer(ctx context.Context, entry stampedEntry) {
	if p.queue == nil {
		p.queue = make(chan stampedEntry, maxBatch)
		p.worker.Go(func() {
			for entry := range p.queue {
				if p.stopped.Load() {
					return
				}
				p.loaded = append(p.loaded, load(ctx, entry))
			}
		})
	}

	if p.offered < cap(p.queue) {
		p.queue <- entry
		p.offered++
	}
}

// stop returns as many of the first entries as it got through.
func (p *preloader) stop() []loadedEntry {
	if p.queue != nil {
		p.stopped.Store(true)
		close(p.queue)
		p.worker.Wait()
	}
	return p.loaded
}

// loadBatches reads the next batch while the last one is being written. preloaded are the first of the entries.
func loadBatches(ctx context.Context, entries []stampedEntry, preloaded []loadedEntry) <-chan []loadedEntry {
	size := min(max(len(entries)/5, minBatch), maxBatch)
	batches := make(chan []loadedEntry)

	go func() {
		defer close(batches)
		for chunk := range slices.Chunk(entries, size) {
			batch := make([]loadedEntry, len(chunk))
			ready := copy(batch, preloaded)
			preloaded = preloaded[ready:]
			loadInto(ctx, batch[ready:], chunk[ready:])

			select {
			case batches <- batch:
			case <-ctx.Done():
				return
			}
		}
	}()
	return batches
}

// loadInto loads entries on every core. Once ctx has ended, it leaves the rest of batch zero.
func loadInto(ctx context.Context, batch []loadedEntry, entries []stampedEntry) {
	_ = parallel.Each(ctx, entries, func(i int, entry stampedEntry) error { // the caller looks at ctx
		batch[i] = load(ctx, entry)
		return nil
	})
}
