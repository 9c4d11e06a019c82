package publish

import (
	"cmp"
	"context"
	"errors"
	"os"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/snapshot"
	"provenance/sessionstore"
	"provenance/trailer"
)

// remoteToRemoveFrom is the destination or, while sharing is off, the remote that show reads. It sends no
// transcript, so it needs no consent.
func (s *Sharer) remoteToRemoveFrom(ctx context.Context) (snapshot.Remote, *git.Setup, error) {
	if s.Enabled() {
		return s.destination()
	}

	name := cmp.Or(s.settings.Value("remote"), s.repo.DefaultRemote(ctx, s.setup))
	if name == "" {
		err := errors.New("this repository has no default remote")
		return snapshot.Remote{}, nil, hint.Wrap(err, "name the remote that has the snapshots in PROVENANCE_REMOTE")
	}

	remote, err := snapshot.NewRemote(name, s.settings, s.Prompts)
	return remote, s.setup.ForPushing(name), err
}

// Forget replaces the snapshot of the tree that has the session id with a tombstone.
func (s *Sharer) Forget(ctx context.Context, id string) (snapshot.Tombstone, error) {
	remote, setup, err := s.remoteToRemoveFrom(ctx)
	if err != nil {
		return snapshot.Tombstone{}, err
	}
	root, err := s.rootToForget(ctx, id, remote, setup)
	if err != nil {
		return snapshot.Tombstone{}, err
	}

	// From here on this machine publishes no more of it, even if the remote cannot be reached.
	if err := noteWithdrawn(root); err != nil {
		return snapshot.Tombstone{}, err
	}

	repo, cleanup, err := setup.Temporary()
	if err != nil {
		return snapshot.Tombstone{}, err
	}
	defer cleanup()

	// A refusal may only mean that someone was pushing just then.
	for attempt := 1; ; attempt++ {
		left, err := remote.Withdraw(ctx, repo, root)
		if err == nil {
			err = cmp.Or(noteWithdrawn(left.Root), remote.DeleteLinks(ctx, repo, left.Root))
		}

		if isFinal := err == nil || attempt == maxRefusals || errors.Is(err, snapshot.ErrUnreachable); isFinal {
			return left, cmp.Or(err, os.RemoveAll(s.cacheDir()))
		}
	}
}

// rootToForget returns the id of a ref that holds the session, or would. The session need not be on this machine.
func (s *Sharer) rootToForget(ctx context.Context, id string, remote snapshot.Remote, setup *git.Setup) (string, error) {
	session, err := s.find(ctx, id)
	if !errors.Is(err, sessionstore.ErrNotFound) {
		return session.RootID, err
	}

	wholeID, isWhole := trailer.ParseID(id)
	if !isWhole {
		return "", hint.Wrap(err,
			"for a session that is not on this machine, give the whole id, as 'provenance show' prints it")
	}

	holder, err := remote.HolderOf(ctx, setup, wholeID)
	return cmp.Or(holder, wholeID), err
}
