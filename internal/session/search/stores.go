package search

import (
	"context"
	"errors"
	"maps"

	"provenance/sessionstore"
)

// stores returns this machine's sessions, and then any that were fetched.
func (x *Index) stores() []*sessionstore.Store {
	if x.Fetched == nil {
		return []*sessionstore.Store{x.Store}
	}
	return []*sessionstore.Store{x.Store, x.Fetched}
}

// session returns the session that has an id, and its store. A transcript goes before a snapshot of it.
func (x *Index) session(ctx context.Context, id string) (sessionstore.Session, *sessionstore.Store, error) {
	session, err := x.Store.Get(ctx, id)
	if x.Fetched == nil || !errors.Is(err, sessionstore.ErrNotFound) {
		return session, x.Store, err
	}
	session, err = x.Fetched.Get(ctx, id)
	return session, x.Fetched, err
}

// StoreOf returns the store that has the tree of a result.
func (x *Index) StoreOf(ctx context.Context, rootID string) *sessionstore.Store {
	if _, store, err := x.session(ctx, rootID); err == nil {
		return store
	}
	return x.Store // only a subagent's transcript is left
}

// currentVersions refreshes the stores, and returns the version of every session.
func (x *Index) currentVersions(ctx context.Context) (map[string]int64, error) {
	all := map[string]int64{}
	for _, store := range x.stores() {
		if err := store.Refresh(ctx); err != nil {
			return nil, err
		}
		versions, err := store.AllVersions(ctx)
		if err != nil {
			return nil, err
		}

		maps.Copy(versions, all)
		all = versions
	}
	return all, nil
}
