package share

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"provenance/internal/git"
	"provenance/internal/hint"
	"provenance/sessionstore"
	"provenance/trailer"
)

// remoteToRemoveFrom is the destination or, while sharing is off, the remote that show reads. It sends no
// transcript, so it needs no consent.
func (s *Sharer) remoteToRemoveFrom(ctx context.Context) (snapshotRemote, *git.Setup, error) {
	if s.Enabled() {
		return s.destination()
	}
	name := cmp.Or(s.settings.Value("remote"), s.repo.DefaultRemote(ctx, s.setup))
	if name == "" {
		err := errors.New("this repository has no default remote")
		return snapshotRemote{}, nil, hint.Wrap(err, "name the remote that has the snapshots in PROVENANCE_REMOTE")
	}
	remote, err := newSnapshotRemote(name, s.settings, s.Prompts)
	return remote, s.setup.ForPushing(name), err
}

// Tombstone is what Forget left.
type Tombstone struct {
	Root, Remote string
	// Replaced is false if the remote had nothing of the session.
	Replaced bool
}

// Forget replaces the snapshot of the tree that has the session id with a tombstone.
func (s *Sharer) Forget(ctx context.Context, id string) (Tombstone, error) {
	remote, setup, err := s.remoteToRemoveFrom(ctx)
	if err != nil {
		return Tombstone{}, err
	}
	session, err := s.find(ctx, id)
	if whole, ok := trailer.ParseID(id); ok && errors.Is(err, sessionstore.ErrNotFound) {
		session.RootID, err = remote.holderOf(ctx, setup, whole)
		session.RootID = cmp.Or(session.RootID, whole)
	}
	if errors.Is(err, sessionstore.ErrNotFound) {
		err = hint.Wrap(err, "for a session that is not on this machine, give the whole id, as 'provenance show' prints it")
	}
	if err != nil {
		return Tombstone{}, err
	}
	repo, cleanup, err := setup.Temporary()
	if err != nil {
		return Tombstone{}, err
	}
	defer cleanup()
	for attempt := 1; ; attempt++ {
		left, err := remote.bury(ctx, repo, session.RootID)
		if err == nil {
			err = remote.deleteLinks(ctx, repo, left.Root)
		}
		if err == nil || attempt == maxRefusals || errors.Is(err, errUnreachable) {
			return left, cmp.Or(err, os.RemoveAll(s.cacheDir()))
		}
	}
}

// bury puts a tombstone on the ref of id, whatever is there, and on the tree's other refs.
func (s snapshotRemote) bury(ctx context.Context, repo git.Repo, id string) (left Tombstone, err error) {
	tombstone := &manifest{Version: formatVersion, Root: id, Forgotten: true}
	var ids []string
	var tips map[string]tip
	// An alias leads to the root, whose manifest may know further aliases.
	for wanted := []string{id}; len(wanted) > len(ids); {
		ids = wanted
		if tips, err = s.fetch(ctx, repo, ids, s.linkRefspec("*/"+tombstone.Root)); err != nil {
			return left, err
		}
		if m := tips[tombstone.Root].manifest; m != nil {
			tombstone.Root, wanted = m.Root, slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids, m.Aliases, []string{m.Root}))))
		}
	}
	tombstone.Aliases = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == tombstone.Root })
	text, err := encodeLine(tombstone)
	if err != nil {
		return left, err
	}
	draft := repo.Draft("", tombstoneSubject)
	defer draft.Discard()
	if err := draft.Add(ctx, manifestName, text); err != nil {
		return left, err
	}
	commit, err := draft.Finish(ctx)
	if err != nil {
		return left, err
	}
	var updates []git.Update
	for _, id := range ids {
		updates = append(updates, git.Update{Ref: s.prefix + id, Old: tips[id].commit, New: commit})
	}
	refused, err := s.push(ctx, repo, updates)
	return Tombstone{tombstone.Root, s.String(), tips[id].commit != ""}, cmp.Or(err, firstRefusal(refused))
}

func firstRefusal(refused map[string]error) error {
	if len(refused) == 0 {
		return nil
	}
	return hint.Wrap(refused[slices.Min(slices.Collect(maps.Keys(refused)))], "this takes the right to force-push and to delete these refs; if someone was pushing just then, try again")
}
