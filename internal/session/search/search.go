package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"provenance/sessionstore"
	"provenance/transcript"
)

// Search brings the index up to date, and returns the best sessions and a page of hits. If it finds nothing though some
// transcript could not be searched, that is an error.
func (x *Index) Search(ctx context.Context, query Query) (Result, error) {
	if err := query.Validate(); err != nil {
		return Result{}, err
	}
	sought, err := newPattern(query.Text)
	if err != nil {
		return Result{}, fmt.Errorf("%w search: %w", sessionstore.ErrInvalidQuery, err)
	}

	var result Result
	err = x.use(ctx, func() error {
		unread, err := x.update(ctx)
		if err != nil {
			return err
		}
		roots, err := x.rootsFor(ctx, query)
		if err != nil {
			return err
		}

		result, err = x.answer(ctx, query, sought, roots)
		result.Warnings = x.warnings(query, unread, roots)
		return err
	})
	if err != nil {
		return Result{}, err
	}

	if len(result.Hits)+len(result.Sessions) == 0 && len(result.Warnings) > 0 {
		return Result{}, errors.New("nothing was found, but " + result.Warnings[0])
	}
	if limit := query.hitLimit(); len(result.Hits) > limit {
		result.Hits = result.Hits[:limit]
		result.Next = result.Hits[limit-1].Cursor
	}
	return result, x.describe(ctx, result.Hits)
}

// answer looks for the exact hits while it ranks the sessions. For common words, either can take most of the time.
func (x *Index) answer(ctx context.Context, query Query, sought pattern, roots map[string]bool) (result Result, err error) {
	query.Redact = inTurns(query.Redact)

	var finder errgroup.Group
	var hits []Hit
	finder.Go(func() (err error) {
		hits, err = x.find(ctx, query, sought, roots)
		return err
	})

	var r *ranking
	var best []*tree
	if query.Cursor == "" {
		if r, err = x.newRanking(query, roots); err == nil {
			best, err = r.best(ctx)
		}
	}
	if err := cmp.Or(finder.Wait(), err); err != nil || r == nil {
		return Result{Sessions: []Session{}, Hits: hits}, err
	}

	sessions, err := r.sessionsOf(ctx, best, hits)
	return Result{Sessions: sessions, Hits: hits}, err
}

// inTurns lets several goroutines share a redactor, which may be nil.
func inTurns(redact Redactor) Redactor {
	if redact == nil {
		return nil
	}

	var mutex sync.Mutex
	return func(rootID string, event transcript.Event) transcript.Event {
		mutex.Lock()
		defer mutex.Unlock()
		return redact(rootID, event)
	}
}

// warnings names what could not be searched, if the query would have looked there.
func (x *Index) warnings(query Query, unread []reading, roots map[string]bool) (warnings []string) {
	if err := x.Store.Unsearched(); err != nil {
		warnings = append(warnings, fmt.Sprintf("a place with sessions could not be searched: %v", err))
	}

	for _, r := range unread {
		isWantedTree := roots == nil || roots[r.session.RootID]
		isWantedAgent := query.Agent == "" || query.Agent == r.session.Agent
		if isWantedTree && isWantedAgent {
			warnings = append(warnings, fmt.Sprintf("session %s could not be searched: %v", r.session.ID, r.err))
		}
	}
	slices.Sort(warnings)
	return warnings
}

// describe says whose steps the hits are.
func (x *Index) describe(ctx context.Context, hits []Hit) error {
	for i, hit := range hits {
		session, store, err := x.session(ctx, hit.SessionID)
		if err != nil {
			return err
		}

		// Only a subagent's transcript may be left.
		root, err := store.Get(ctx, hit.RootID)
		if err != nil && !errors.Is(err, sessionstore.ErrNotFound) {
			return err
		}

		hits[i].Title = cmp.Or(root.Title, session.Title)
		hits[i].Name = session.Name
		hits[i].File = strings.TrimPrefix(hit.File, session.Location.Directory+"/")
	}
	return nil
}
