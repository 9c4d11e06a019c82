package activity

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"provenance/internal/base/cachedb"
	"provenance/sessionstore"
)

// Version rises whenever a transcript would be read or recorded differently. It is part of the
// cache's name, so each release keeps a cache of its own.
const Version = 2

// The kinds of entry that the cache has for a session. The key of each is the transcript's version.
const (
	outlineEntry  = "outline"
	wholeEntry    = "whole"
	spendingEntry = "spending"
	talkEntry     = "talk"
)

func cacheIn(dir string) *cachedb.Entries {
	return cachedb.EntriesIn(dir, fmt.Sprintf("activity-%d.db", Version))
}

// Prune removes, from the caches that any release keeps in a directory, the sessions that have changed or gone.
func Prune(ctx context.Context, cacheDir string, store *sessionstore.Store) {
	if cacheDir == "" {
		return
	}

	entries, _ := os.ReadDir(cacheDir) // without the directory there is nothing to remove
	for _, entry := range entries {
		if isCache, _ := filepath.Match("activity-*.db", entry.Name()); isCache {
			cache := cachedb.EntriesIn(cacheDir, entry.Name())
			if versions, err := store.Versions(ctx, cache.Names()); err == nil {
				cache.KeepOnly(versions)
			}
			cache.Close()
		}
	}

	_ = os.RemoveAll(filepath.Join(cacheDir, "activity")) // the first releases kept a file for each session
}

// kind keeps apart the entries of repositories that count other commands as checks.
func (r Rules) kind(entry string) string {
	return strings.Join(append([]string{entry}, r.Checks...), "\n")
}

// adopt gives a decoded session and its steps what is not cached.
func (s *Session) adopt(session sessionstore.Session) {
	s.Session = session
	for i := range s.Prompts {
		s.Prompts[i].Session = &s.Session
	}
	for i := range s.Edits {
		s.Edits[i].Session = &s.Session
	}
	for i := range s.Checks {
		s.Checks[i].Session = &s.Session
	}
	for i := range s.Commits {
		s.Commits[i].Session = &s.Session
	}
}
