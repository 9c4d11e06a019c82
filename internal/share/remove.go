package share

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"provenance/internal/base/hint"
	"provenance/internal/git"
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
	root, err := s.rootToForget(ctx, id, remote, setup)
	if err != nil {
		return Tombstone{}, err
	}

	// From here on this machine publishes no more of it, even if the remote cannot be reached.
	if err := noteWithdrawn(root); err != nil {
		return Tombstone{}, err
	}

	repo, cleanup, err := setup.Temporary()
	if err != nil {
		return Tombstone{}, err
	}
	defer cleanup()

	// A refusal may only mean that someone was pushing just then.
	for attempt := 1; ; attempt++ {
		left, err := remote.bury(ctx, repo, root)
		if err == nil {
			err = cmp.Or(noteWithdrawn(left.Root), remote.deleteLinks(ctx, repo, left.Root))
		}

		if isFinal := err == nil || attempt == maxRefusals || errors.Is(err, errUnreachable); isFinal {
			return left, cmp.Or(err, os.RemoveAll(s.cacheDir()))
		}
	}
}

// rootToForget returns the id of a ref that holds the session, or would. The session need not be on this machine.
func (s *Sharer) rootToForget(ctx context.Context, id string, remote snapshotRemote, setup *git.Setup) (string, error) {
	session, err := s.find(ctx, id)
	if !errors.Is(err, sessionstore.ErrNotFound) {
		return session.RootID, err
	}

	wholeID, isWhole := trailer.ParseID(id)
	if !isWhole {
		return "", hint.Wrap(err,
			"for a session that is not on this machine, give the whole id, as 'provenance show' prints it")
	}

	holder, err := remote.holderOf(ctx, setup, wholeID)
	return cmp.Or(holder, wholeID), err
}

// bury puts a tombstone on the ref of id, whatever is there, and on the tree's other refs.
func (s snapshotRemote) bury(ctx context.Context, repo git.Repo, id string) (Tombstone, error) {
	root, tips, err := s.fetchTreeRefs(ctx, repo, id)
	if err != nil {
		return Tombstone{}, err
	}

	ids := slices.Sorted(maps.Keys(tips))
	aliases := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == root })
	commit, err := writeTombstone(ctx, repo, root, aliases)
	if err != nil {
		return Tombstone{}, err
	}

	var updates []git.Update
	for _, id := range ids {
		updates = append(updates, git.Update{Ref: s.prefix + id, Old: tips[id].commit, New: commit})
	}
	refused, err := s.push(ctx, repo, updates)

	left := Tombstone{Root: root, Remote: s.String(), Replaced: tips[id].commit != ""}
	return left, cmp.Or(err, firstRefusal(refused))
}

// fetchTreeRefs fetches the ref of id, and those of its tree's root, aliases and links.
// An alias leads to the root, whose manifest may know further aliases, so it may take several rounds.
func (s snapshotRemote) fetchTreeRefs(
	ctx context.Context, repo git.Repo, id string,
) (root string, tips map[string]tip, err error) {
	root = id
	ids := []string{id}

	for len(ids) > len(tips) {
		if tips, err = s.fetch(ctx, repo, ids, s.linkRefspec("*/"+root)); err != nil {
			return "", nil, err
		}

		if m := tips[root].manifest; m != nil {
			root = m.Root
			ids = slices.Concat(ids, m.Aliases, []string{root})
			slices.Sort(ids)
			ids = slices.Compact(ids)
		}
	}
	return root, tips, nil
}

// writeTombstone returns a commit with no parent, so that nothing of the snapshot can be reached from it.
func writeTombstone(ctx context.Context, repo git.Repo, root string, aliases []string) (string, error) {
	text, err := encodeLine(&manifest{Version: formatVersion, Root: root, Forgotten: true, Aliases: aliases})
	if err != nil {
		return "", err
	}

	draft := repo.Draft("", tombstoneSubject)
	defer draft.Discard()
	if err := draft.Add(ctx, manifestName, text); err != nil {
		return "", err
	}
	return draft.Finish(ctx)
}

func firstRefusal(refused map[string]error) error {
	if len(refused) == 0 {
		return nil
	}

	first := slices.Min(slices.Collect(maps.Keys(refused)))
	return hint.Wrap(refused[first],
		"this takes the right to force-push and to delete these refs; if someone was pushing just then, try again")
}
