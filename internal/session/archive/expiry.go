package archive

import (
	"context"
	"slices"
	"time"

	"provenance/internal/base/files"
	"provenance/internal/git"
	"provenance/sessionstore"
)

// Expiring is a tree that its agent is about to delete.
type Expiring struct {
	Root sessionstore.Session
	At   time.Time
}

// Expiring returns, soonest first, the trees of an agent that the repository's commits name, that expire
// before a time, and of which the archive lacks something.
func (a Archive) Expiring(
	ctx context.Context, repo git.Repo, store *sessionstore.Store, agent Agent, before time.Time,
) ([]Expiring, error) {
	if err := store.Refresh(ctx); err != nil {
		return nil, err
	}
	roots, err := store.All(ctx, sessionstore.Query{Parent: sessionstore.Roots(), Agent: agent.Name()})
	if err != nil {
		return nil, err
	}

	var due []Expiring
	for _, root := range slices.DeleteFunc(roots, a.Serves) {
		if at := agent.Expiry(root); !at.IsZero() && at.Before(before) {
			due = append(due, Expiring{root, at})
		}
	}
	if len(due) == 0 {
		return nil, nil // and the history need not be searched
	}

	named, err := namedRoots(ctx, repo, store, "--all")
	if err != nil {
		return nil, err
	}

	isNoLoss := func(tree Expiring) bool {
		return !named[tree.Root.ID] || files.Exists(a.forgottenPath(tree.Root.ID)) || a.hasWhole(ctx, agent, tree.Root)
	}
	due = slices.DeleteFunc(due, isNoLoss)
	slices.SortFunc(due, func(a, b Expiring) int { return a.At.Compare(b.At) })
	return due, nil
}

// hasWhole reports whether Save would find nothing new in a tree.
func (a Archive) hasWhole(ctx context.Context, agent sessionstore.Source, root sessionstore.Session) bool {
	tree, err := a.manifestOf(agent.Name(), root.ID)
	if err != nil {
		return false
	}
	entries, err := agent.Tree(ctx, root.ID, root.Transcript)
	if err != nil {
		return false
	}

	for _, entry := range entries {
		if a.isCurrent(tree, entry) {
			continue
		}
		// What cannot be loaded could not be saved either.
		if _, err := agent.Load(ctx, entry.Locator); err == nil {
			return false
		}
	}
	return true
}
