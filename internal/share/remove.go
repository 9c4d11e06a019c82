package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"provenance/internal/git"
	"provenance/internal/hint"
	"provenance/sessionstore"
	"provenance/trailer"
)

// removal is the destination or, while sharing is off, the remote that show reads. It sends no
// transcript, so it needs no consent.
func (s *Sharer) removal(ctx context.Context) (snapshotRemote, *git.Setup, error) {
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
	remote, setup, err := s.removal(ctx)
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
			err = remote.deleteLinks(ctx, setup, repo, func(root string) bool { return root == left.Root })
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

// Prune deletes the snapshots that were last added to before a time, and returns their refs' ids and
// the remote's name. Their links go too. Tombstones stay, or their sessions could be published again.
func (s *Sharer) Prune(ctx context.Context, before time.Time) (deleted []string, remoteName string, err error) {
	remote, setup, err := s.removal(ctx)
	if err != nil {
		return nil, "", err
	}
	repo, cleanup, err := setup.Temporary()
	if err != nil {
		return nil, "", err
	}
	defer cleanup()
	commits, err := remote.survey(ctx, repo)
	if err != nil {
		return nil, "", err
	}
	var updates []git.Update
	for _, id := range slices.Sorted(maps.Keys(commits)) {
		if commit := commits[id]; commit.Subject == snapshotSubject && commit.CommitTime.Before(before) {
			deleted = append(deleted, id)
			updates = append(updates, git.Update{Ref: remote.prefix + id, Old: commit.SHA})
		}
	}
	refused, err := remote.deleteRefs(ctx, setup, updates)
	if err != nil {
		return nil, "", fmt.Errorf("prune: %w", err)
	}
	deleted = slices.DeleteFunc(deleted, func(id string) bool { return refused[remote.prefix+id] != nil })

	for _, id := range deleted {
		delete(commits, id)
	}
	err = remote.deleteLinks(ctx, setup, repo, func(root string) bool { return commits[root].Subject != snapshotSubject })
	return deleted, remote.String(), cmp.Or(firstRefusal(refused), err, os.RemoveAll(s.cacheDir()))
}

// deleteRefs is push for many deletions.
func (s snapshotRemote) deleteRefs(
	ctx context.Context, setup *git.Setup, updates []git.Update,
) (map[string]error, error) {
	// git compares each update with every ref of the repository that it pushes from, so that one has none.
	empty, cleanup, err := setup.Temporary()
	if err != nil {
		return nil, err
	}
	defer cleanup()

	// A remote rewrites its whole list of packed refs for each deletion, but only once for an atomic push.
	var singly []git.Update
	for batch := range slices.Chunk(updates, maxUpdates) {
		refused, err := empty.PushAtomic(ctx, s.Remote, batch)
		if errors.Is(err, git.ErrTimeout) {
			return nil, s.unreachable(ctx, err)
		}
		if err != nil || len(refused) > 0 {
			singly = append(singly, batch...)
		}
	}
	return s.push(ctx, empty, singly)
}
