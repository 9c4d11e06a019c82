package sessionstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"provenance/internal/base/cachedb"
)

// Options say what a store indexes, and where.
type Options struct {
	// Path is the index file. Without one, or if it cannot be used, the index is kept in memory.
	Path    string
	Sources []Source
	// Warn, if set, is told of each file or store that could not be read.
	Warn func(error)
	// Progress, if set, is told how many of the new and changed transcripts have been read.
	Progress func(done, total int)
	// Changed, if set, is called when a refresh finds that a transcript has changed or gone. It must not use the store.
	Changed func(anyIsGone bool)
}

// Store is an index of sessions. It is safe for concurrent use, also by several processes.
type Store struct {
	options Options
	held    atomic.Pointer[heldEvents]

	mutex      sync.Mutex
	db         *database
	onDisk     bool
	unsearched error
}

// DefaultPath returns the index that the provenance command uses, in the user's cache directory,
// or "" if there is none. Each version of the schema has a file of its own, so releases can run side by side.
func DefaultPath() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "provenance", fmt.Sprintf("index-%d.db", schemaVersion))
}

// Open opens the index as it was left. Call [Store.Refresh] or [Store.RefreshTrees] before a query.
func Open(options Options) (*Store, error) {
	if options.Path != "" {
		db, err := index.OpenFile(options.Path)
		if err == nil {
			return &Store{options: options, db: newDatabase(db), onDisk: true}, nil
		}
		cachedb.RemoveIfSpoiled(options.Path, err)
	}

	db, err := index.OpenMemory()
	if err != nil {
		return nil, fmt.Errorf("open index: %w", err)
	}
	return &Store{options: options, db: newDatabase(db)}, nil
}

// Close releases the index.
func (s *Store) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.db.pool.Close()
}

// Sources returns the sources that the store was opened with.
func (s *Store) Sources() []Source { return s.options.Sources }

// Agents returns the names of the sources.
func (s *Store) Agents() []string {
	var names []string
	for _, source := range s.options.Sources {
		names = append(names, source.Name())
	}
	return names
}

// use runs one operation on the index. If the file fails it, for whatever reason, the store goes
// on in memory, so that a damaged, full or locked index never costs an answer.
//
// Operations take no context for their SQL: each statement is short, and an interrupted connection
// would be discarded together with an index that is in memory.
func (s *Store) use(ctx context.Context, operation func(*database) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()

	if err := ctx.Err(); err != nil {
		return err
	}
	err := operation(s.db)
	if !s.onDisk || !cachedb.IsFault(err) {
		return err
	}

	if err := s.moveToMemory(ctx, err); err != nil {
		return err
	}
	return operation(s.db)
}

// moveToMemory gives up the index file, which has failed with fault, and indexes everything anew.
func (s *Store) moveToMemory(ctx context.Context, fault error) error {
	memory, err := index.OpenMemory()
	if err != nil {
		return errors.Join(fault, err)
	}

	_ = s.db.pool.Close() // it has failed already
	cachedb.RemoveIfSpoiled(s.options.Path, fault)
	s.db = newDatabase(memory)
	s.onDisk = false

	return s.refresh(ctx, s.db)
}

func (s *Store) warn(err error) {
	if s.options.Warn != nil {
		s.options.Warn(err)
	}
}

func (s *Store) progress(done, total int) {
	if s.options.Progress != nil && total > 0 {
		s.options.Progress(done, total)
	}
}
