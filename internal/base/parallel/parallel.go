// Package parallel spreads work over the machine's cores.
package parallel

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for each item, with one goroutine a core. It starts no more once a call has failed
// or ctx has ended, and returns that error.
func Each[T any](ctx context.Context, items []T, work func(index int, item T) error) error {
	var taken atomic.Int64
	workers, going := errgroup.WithContext(ctx)

	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() error {
			for going.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(items) {
					break
				}
				if err := work(i, items[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}

// EachOf is [Each] for items that are made as they are needed. Those that are made but wait for a core are few.
func EachOf[T any](ctx context.Context, items iter.Seq2[int, T], work func(index int, item T) error) error {
	workers, going := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))

	for i, item := range items {
		if going.Err() != nil {
			break
		}
		workers.Go(func() error { return work(i, item) })
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}
