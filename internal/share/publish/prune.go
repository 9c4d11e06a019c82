package publish

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"provenance/internal/git"
	"provenance/internal/share/snapshot"
)

// Prune deletes the snapshots that were last added to before a time, and returns their refs' ids and
// the remote's name. Their links go too. Tombstones stay, for the machines that have not seen them.
func (s *Sharer) Prune(ctx context.Context, before time.Time) (deleted []string, remoteName string, err error) {
	remote, setup, err := s.remoteToRemoveFrom(ctx)
	if err != nil {
		return nil, "", err
	}
	repo, cleanup, err := setup.Temporary()
	if err != nil {
		return nil, "", err
	}
	defer cleanup()

	commits, err := remote.FetchAll(ctx, repo)
	if err != nil {
		return nil, "", err
	}
	fetched := git.FetchedRefs{
		Repo: repo, Setup: setup, Remote: remote.Remote, RemotePrefix: remote.Prefix, LocalPrefix: snapshot.FetchedPrefix,
	}

	isSnapshot := func(id string) bool { return commits[id].Subject == snapshot.SnapshotSubject }
	isOld := func(id string) bool { return isSnapshot(id) && commits[id].CommitTime.Before(before) }
	refused, err := fetched.Delete(ctx, isOld)
	if err != nil {
		return nil, "", fmt.Errorf("prune: %w", remote.Unreachable(ctx, err))
	}

	for _, id := range slices.Sorted(maps.Keys(commits)) {
		if isOld(id) && refused[remote.Prefix+id] == "" {
			deleted = append(deleted, id)
			delete(commits, id)
			_ = os.RemoveAll(s.publishedDir(id)) // if it stays, publishing it again takes a request
		}
	}

	// Links go second, so that a snapshot which could not be deleted keeps its own.
	refusedLinks, err := fetched.Delete(ctx, func(name string) bool {
		link, isLink := snapshot.ParseLink(name)
		return isLink && !isSnapshot(link.Root)
	})
	if err != nil {
		err = fmt.Errorf("prune: %w", remote.Unreachable(ctx, err))
	}

	refusal := cmp.Or(snapshot.FirstRefusal(remote.Refusals(refused)), snapshot.FirstRefusal(remote.Refusals(refusedLinks)))
	return deleted, remote.String(), cmp.Or(refusal, err, os.RemoveAll(s.cacheDir()))
}
