package activity

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"provenance/sessionstore"
)

// Search finds the few sessions that matter among the many of this machine.
type Search struct {
	// Names are those of files, without their directories. A session that edited such a file is wanted.
	Names map[string]bool
	// Seconds are sorted. A session that was committing in one of them is wanted.
	Seconds []int64
	// All wants every session, whatever it did.
	All bool
	// CacheDir, if set, keeps what each session did, so that its transcript is read only once.
	CacheDir string
	// Progress, if set, is told how many transcripts have been read of those that have to be.
	Progress func(done, total int)
}

// outline is what it takes to tell whether a session is wanted.
type outline struct {
	Names []string `json:",omitempty"`
	// Committing has the first and the last second of each committing call.
	Committing [][2]int64 `json:",omitempty"`
}

func outlineOf(session *Session) outline {
	var o outline
	for _, edit := range session.Edits {
		o.Names = append(o.Names, path.Base(cmp.Or(edit.To, edit.Path)))
	}
	slices.Sort(o.Names)
	o.Names = slices.Compact(o.Names)

	for _, call := range session.Commits {
		o.Committing = append(o.Committing, [2]int64{call.Time / 1000, call.Last})
	}
	return o
}

func (s Search) wants(o outline) bool {
	isWantedName := func(name string) bool { return s.Names[name] || (len(s.Names) > 0 && strings.Contains(name, "*")) }
	holdsSecond := func(span [2]int64) bool {
		next, _ := slices.BinarySearch(s.Seconds, span[0])
		return next < len(s.Seconds) && s.Seconds[next] <= span[1]
	}
	return s.All || slices.ContainsFunc(o.Names, isWantedName) || slices.ContainsFunc(o.Committing, holdsSecond)
}

// Search returns what the wanted ones among some of this machine's sessions did. A session that
// cannot be read may be one of them, so it is returned too.
func (r *Reader) Search(ctx context.Context, sessions []sessionstore.Session, search Search) ([]*Session, error) {
	cache, err := openCache(ctx, search.CacheDir, r.local, sessions, r.rules)
	if err != nil {
		return nil, err
	}

	var mutex sync.Mutex
	var stale []sessionstore.Session
	cached, err := r.gather(ctx, r.local, sessions, func(session sessionstore.Session) *Session {
		found, isFresh := cache.load(session, search.wants)
		if !isFresh {
			mutex.Lock()
			defer mutex.Unlock()
			stale = append(stale, session)
		}
		return found
	})
	if err != nil || len(stale) == 0 {
		return cached, err
	}

	done := 0
	fresh, err := r.gather(ctx, r.local, stale, func(session sessionstore.Session) *Session {
		found := r.read(ctx, r.local, session)
		o := outlineOf(found)
		if found.Unread == nil {
			cache.save(found, o)
		}

		mutex.Lock()
		defer mutex.Unlock()
		if done++; search.Progress != nil {
			search.Progress(done, len(stale))
		}
		if found.Unread == nil && !search.wants(o) {
			return nil
		}
		return found
	})
	cache.prune(ctx, r.local)

	all := slices.Concat(cached, fresh)
	slices.SortFunc(all, func(a, b *Session) int {
		return cmp.Or(cmp.Compare(a.Time.Created, b.Time.Created), cmp.Compare(a.ID, b.ID))
	})
	return all, err
}
