package archive

import (
	"context"
	"errors"
	"maps"
	"slices"

	"provenance/internal/git"
	"provenance/sessionstore"
	"provenance/trailer"
)

// RootsOf returns a repository's trees: those in which a session ran in one of its worktrees, present
// or gone, and those that its commits name, wherever they ran. store must be refreshed.
func RootsOf(ctx context.Context, repo git.Repo, store *sessionstore.Store) ([]sessionstore.Session, error) {
	places, err := repo.Places(ctx)
	if err != nil {
		return nil, err
	}
	sessions, err := store.All(ctx, sessionstore.Query{Under: places})
	if err != nil {
		return nil, err
	}

	rootIDs, err := namedRoots(ctx, repo, store, "--all")
	if err != nil {
		return nil, err
	}
	for _, session := range sessions {
		rootIDs[session.RootID] = true
	}

	return lookUpAll(ctx, store, slices.Sorted(maps.Keys(rootIDs)))
}

// lookUpAll passes over the ids that the store lacks.
func lookUpAll(ctx context.Context, store *sessionstore.Store, ids []string) ([]sessionstore.Session, error) {
	var roots []sessionstore.Session
	for _, id := range ids {
		root, found, err := lookUp(ctx, store, id)
		if err != nil {
			return nil, err
		}
		if found {
			roots = append(roots, root)
		}
	}
	return roots, nil
}

// namedRoots returns the ids of the local trees that commits name. The selection is that of git rev-list.
func namedRoots(
	ctx context.Context, repo git.Repo, store *sessionstore.Store, selection ...string,
) (map[string]bool, error) {
	commits, err := repo.Matching(ctx, "-session", selection...)
	if err != nil {
		return nil, err
	}

	agents := store.Agents()
	named := map[string]bool{}
	for _, commit := range commits {
		for _, mention := range trailer.Find([]byte(commit.Message), agents) {
			named[mention.ID] = true
		}
	}

	// Most ids in a long history are other people's, and each miss of Get would search the index.
	sessions, err := store.All(ctx, sessionstore.Query{})
	rootIDs := map[string]bool{}
	for _, session := range sessions {
		if named[session.ID] || named[session.Metadata.Alias] {
			rootIDs[session.RootID] = true
		}
	}
	return rootIDs, err
}

// lookUp finds a session by its whole id, where the store would also take the start of one.
func lookUp(ctx context.Context, store *sessionstore.Store, id string) (sessionstore.Session, bool, error) {
	session, err := store.Get(ctx, id)
	if errors.Is(err, sessionstore.ErrNotFound) || errors.Is(err, sessionstore.ErrAmbiguous) {
		return session, false, nil
	}
	return session, session.ID == id, err
}
