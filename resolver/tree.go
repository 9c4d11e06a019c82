package resolver

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"provenance/internal/base/hint"
	"provenance/sessionstore"
	"provenance/trailer"
)

// Fetcher gets sessions that are not on this machine.
type Fetcher interface {
	// Fetch is given well-formed ids, all at once. found, which may be nil, has the whole tree of
	// each id that could be had, and missing explains the others. An error fails the whole answer,
	// so an unreachable remote belongs in missing.
	Fetch(ctx context.Context, ids []string) (found Snapshots, missing map[string]Absence, err error)
	// RootOf returns the id to fetch for a subagent that no commit names, or "". It may be slow.
	RootOf(ctx context.Context, id string) (string, error)
}

// Snapshots are fetched sessions. They never enter the user's index.
type Snapshots interface {
	sessionstore.Source
	// Private reports whether a tree is hidden from some who can read the code:
	// it is encrypted, or on a remote of its own.
	Private(rootID string) bool
	// Covers reports whether a tree was published, whole, for the commit that was written in a second.
	Covers(rootID string, authorSecond int64) bool
	// Close releases what the fetch left behind.
	Close() error
}

// Tree is a root session. [Resolver.StoreOf] leads to its descendants and their events.
type Tree struct {
	Root sessionstore.Session `json:"root,omitzero"`
	// Snapshot is true when the tree was fetched, and so is redacted and cut. For Private, see [Snapshots].
	Snapshot bool `json:"snapshot,omitempty"`
	Private  bool `json:"private,omitempty"`
	// IsWithheld is true once its text has been taken out, for a reader who may not see it.
	IsWithheld bool `json:"-"`
}

// IsReadable reports whether the tree was found, and may be shown.
func (t Tree) IsReadable() bool { return t.Root.ID != "" && !t.IsWithheld }

// StoreOf returns the store that has the sessions and events of one of the resolver's trees.
func (r *Resolver) StoreOf(tree Tree) *sessionstore.Store {
	if fetched, isFetched := r.fetched[tree.Root.ID]; isFetched && tree.Snapshot {
		return fetched.store
	}
	return r.Store
}

// fetchedTree is where a tree from a snapshot is kept.
type fetchedTree struct {
	Snapshots
	store *sessionstore.Store
}

// Find returns a session, at any depth, with its tree. A local session's id may be shortened to a
// unique prefix or suffix; a whole id is also fetched. The error wraps [sessionstore.ErrNotFound]
// when there is no such session.
func (r *Resolver) Find(ctx context.Context, id string) (sessionstore.Session, Tree, error) {
	link := Link{ID: id}
	if whole, ok := trailer.ParseID(id); ok {
		link.ID = whole
	}

	if err := r.locate(ctx, []*Link{&link}); err != nil {
		return sessionstore.Session{}, Tree{}, err
	}
	if link.Unlisted {
		if err := r.fetchByRoot(ctx, &link); err != nil {
			return sessionstore.Session{}, Tree{}, err
		}
	}
	if link.Status == Missing {
		// A subagent can be read though its root is gone.
		if orphan, err := r.Store.Get(ctx, link.ID); err == nil {
			return orphan, Tree{Root: orphan}, nil
		}

		err := fmt.Errorf("%w %.80q: %s", sessionstore.ErrNotFound, id, link.Reason)
		return sessionstore.Session{}, Tree{}, hint.Wrap(err, "%s", link.Hint)
	}

	session, err := r.StoreOf(link.Tree).Get(ctx, link.ID)
	return session, link.Tree, err
}

// fetchByRoot looks for a session that was not fetched by its own id in the snapshots of others.
func (r *Resolver) fetchByRoot(ctx context.Context, link *Link) error {
	rootID, err := r.Fetcher.RootOf(ctx, link.ID)
	if err != nil || rootID == "" || rootID == link.ID {
		return ctx.Err() // the link has the reason already
	}

	root := Link{ID: rootID, Status: Missing, Absence: r.notHere("")}
	if err := r.fetch(ctx, []*Link{&root}); err != nil {
		return err
	}

	link.Status = root.Status
	link.Absence = root.Absence
	link.Tree = root.Tree
	return nil
}

// locate gives each link its Tree or its Absence, looking on this machine first.
func (r *Resolver) locate(ctx context.Context, links []*Link) error {
	if err := r.refresh(ctx, idsOf(links)); err != nil {
		return err
	}
	lacking, err := attach(ctx, links, r.Store)
	if err != nil {
		return err
	}

	var wanted []*Link
	for _, link := range lacking {
		link.Status = Missing
		link.Absence = r.notHere(link.Agent)
		if _, whole := trailer.ParseID(link.ID); whole {
			wanted = append(wanted, link)
		}
	}

	if len(wanted) == 0 || r.Fetcher == nil {
		return nil
	}
	if r.NoFetch {
		for _, link := range wanted {
			link.Hint = "leave out --no-fetch to look for a shared snapshot"
		}
		return nil
	}
	return r.fetch(ctx, wanted)
}

// refresh brings the trees of some sessions up to date.
func (r *Resolver) refresh(ctx context.Context, ids []string) error {
	// Each tree is looked for in every agent's store, which soon costs more than one look at everything.
	const fewTrees = 50
	if len(ids) > fewTrees {
		return r.Store.Refresh(ctx)
	}
	return r.Store.RefreshTrees(ctx, ids...)
}

// fetch gives each link its Tree from a snapshot, or adds to its Absence.
func (r *Resolver) fetch(ctx context.Context, links []*Link) error {
	found, missing, err := r.Fetcher.Fetch(ctx, idsOf(links))
	if err != nil {
		return err
	}

	for _, link := range links {
		if absence, ok := missing[link.ID]; ok {
			absence.Reason = link.Reason + "; " + absence.Reason
			link.Absence = absence
		}
	}
	if found == nil {
		return nil
	}

	store, err := r.storeOf(ctx, found)
	if err != nil {
		return err
	}

	if r.fetched == nil {
		r.fetched = map[string]fetchedTree{}
	}
	_, err = attach(ctx, links, store)
	for _, link := range links {
		link.Snapshot = link.Status == Resolved
		link.Private = link.Snapshot && found.Private(link.Root.ID)
		if link.Snapshot {
			r.fetched[link.Root.ID] = fetchedTree{found, store}
		}
	}
	return err
}

// storeOf indexes fetched sessions in memory. The resolver closes both them and the store.
func (r *Resolver) storeOf(ctx context.Context, found Snapshots) (*sessionstore.Store, error) {
	r.cleanups = append(r.cleanups, found.Close)

	var unreadable error
	store, err := sessionstore.Open(sessionstore.Options{
		Sources: []sessionstore.Source{found},
		Warn:    func(err error) { unreadable = errors.Join(unreadable, err) },
	})
	if err != nil {
		return nil, err
	}
	r.cleanups = append(r.cleanups, store.Close)

	err = store.Refresh(ctx)
	return store, errors.Join(err, unreadable)
}

func idsOf(links []*Link) []string {
	ids := make([]string, len(links))
	for i, link := range links {
		ids[i] = link.ID
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// attach resolves the links whose session and root are in store, and returns the others.
func attach(ctx context.Context, links []*Link, store *sessionstore.Store) (lacking []*Link, err error) {
	for _, link := range links {
		session, err := store.Get(ctx, link.ID)
		if err == nil && session.Metadata.Alias == link.ID {
			link.ID = session.ID
		}
		// Only a person may shorten an id: a commit's is whole.
		if err == nil && link.Basis != "" && session.ID != link.ID {
			err = sessionstore.ErrNotFound
		}
		if err == nil && session.ID != session.RootID {
			session, err = store.Get(ctx, session.RootID)
		}

		switch {
		case errors.Is(err, sessionstore.ErrNotFound):
			lacking = append(lacking, link)
		case errors.Is(err, sessionstore.ErrAmbiguous):
			return nil, hint.Wrap(err, "give more of the id, or its end: ids of the same minute start alike")
		case err != nil:
			return nil, err
		default:
			link.Status = Resolved
			link.Absence = Absence{}
			link.Tree = Tree{Root: session}
		}
	}
	return lacking, nil
}

// notHere explains a missing transcript.
func (r *Resolver) notHere(agent string) Absence {
	absence := Absence{
		Reason: "no transcript on this machine",
		Hint: "its author can publish it with 'provenance share push'; " +
			"for a store in an unusual place, run 'git config --add provenance.store DIR'",
	}
	if agent == "" {
		absence.Hint = "'provenance sessions' lists the sessions on this machine"
	}
	return absence
}
