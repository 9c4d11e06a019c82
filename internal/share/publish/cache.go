package publish

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"provenance/internal/base/files"
	"provenance/internal/git"
)

// The cache is a git directory that remembers what is published, so that it need not be fetched
// again. It only saves time: whenever it is busy or in doubt, a temporary one does the work.

const (
	// maxCacheFiles keeps the cache small and quick, with no need for git gc: past it, it starts afresh.
	maxCacheFiles = 300
	// cachePatience is how long to wait for a push from another worktree to be done with it.
	cachePatience = 2 * time.Second
)

func (s *Sharer) cacheDir() string { return filepath.Join(s.stateDir(), "cache.git") }

func (p *publication) dropCache() {
	_ = os.RemoveAll(p.sharer.cacheDir()) // what stays is tried again, and passed over again
}

// withCache runs work with p.cache set. A full disk or a kill can damage a git directory in ways that
// look like any other failure. So if work fails, or finds a snapshot suspect, it runs again without the cache.
func (p *publication) withCache(ctx context.Context, work func() (suspect bool, err error)) error {
	patience, cancel := context.WithTimeout(ctx, cachePatience)
	defer cancel()

	if unlock, err := files.Lock(patience, filepath.Join(p.sharer.stateDir(), "cache.lock")); err == nil {
		final, err := p.tryCache(ctx, work)
		unlock()
		if final {
			return err
		}
	}

	temporary, cleanup, err := p.setup.Temporary()
	if err != nil {
		return err
	}
	defer cleanup()

	p.cache = temporary
	_, err = work()
	return err
}

// tryCache runs work in the cache. final is false if the cache may be to blame for the result.
func (p *publication) tryCache(ctx context.Context, work func() (bool, error)) (final bool, err error) {
	dir := p.sharer.cacheDir()
	if packs, _ := os.ReadDir(filepath.Join(dir, "objects", "pack")); len(packs) > maxCacheFiles {
		p.dropCache()
	}

	isNew := !files.Exists(dir)
	if p.cache, err = p.setup.Side(dir); err != nil {
		p.dropCache()
		return false, err
	}

	suspect, err := work()
	outOfTime := ctx.Err() != nil || errors.Is(err, git.ErrTimeout)
	if outOfTime || (err == nil && !suspect) {
		return true, err
	}

	p.dropCache()
	return isNew, err
}
