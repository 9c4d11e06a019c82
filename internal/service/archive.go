package service

import (
	"context"
	"errors"
	"path/filepath"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/session/archive"
	"provenance/resolver"
)

// Archive copies the sessions that ran in the repository, and those that its commits name.
func (r *Request) Archive(ctx context.Context) (archive.Result, error) {
	if err := r.Store.Refresh(ctx); err != nil {
		return archive.Result{}, err
	}

	roots, err := archive.RootsOf(ctx, git.Repo{Dir: r.Dir}, r.Store)
	if err != nil {
		return archive.Result{}, err
	}
	return archive.Default().Save(ctx, r.archiveAgents(), roots)
}

// ArchiveLatest copies the local sessions behind the commits that no earlier run has seen.
func (r *Request) ArchiveLatest(ctx context.Context) error {
	r.Fetcher, r.NoFetch = nil, true

	keeper := archive.Keeper{
		Archive: archive.Default(), Repo: git.Repo{Dir: r.Dir}, Store: r.Store, Agents: r.archiveAgents(),
		CacheDir: archiveRunsDir(), Trace: r.rootsBehind,
	}
	return keeper.Run(ctx)
}

func archiveRunsDir() string { return filepath.Join(CacheDir(), "archive-runs") }

// NeedsArchiveRun reports whether [Request.ArchiveLatest] is to be started after a commit or a push.
func NeedsArchiveRun(ctx context.Context, repo git.Repo) (bool, error) {
	if CacheDir() == "" || (archive.Keeper{Repo: repo, CacheDir: archiveRunsDir()}).IsAboutToRun(ctx) {
		return false, nil
	}
	settings, err := repo.Settings(ctx)
	return err == nil && archive.IsAutomatic(settings), err
}

// ForgetArchived deletes the copy of a session's tree for good. It returns the root's id, and whether there was a copy.
func (r *Request) ForgetArchived(ctx context.Context, id string) (rootID string, hadCopy bool, err error) {
	if err := r.Store.Refresh(ctx); err != nil {
		return "", false, err
	}
	session, err := r.Store.Get(ctx, id)
	if err != nil {
		return "", false, hint.Wrap(err, "'provenance sessions' lists the sessions on this machine, including archived ones")
	}

	deleted, err := archive.Default().Forget(ctx, session.Agent, session.RootID)
	if err != nil {
		return "", false, err
	}
	return session.RootID, deleted > 0, r.Store.Refresh(ctx) // which takes its text out of the caches
}

func (r *Request) archiveAgents() (sources []archive.Agent) {
	agents, _ := r.service.Agents() // the store was opened with them
	for _, known := range agents {
		sources = append(sources, known)
	}
	return sources
}

// rootsBehind returns the ids of the roots that made the commits, or wrote their lines.
func (r *Request) rootsBehind(ctx context.Context, commits []string) (rootIDs []string, err error) {
	traced, err := r.Log(ctx, resolver.Selection{Commits: commits})

	for _, commit := range traced.Commits {
		if commit.SearchFailed {
			err = errors.Join(err, errors.New(commit.Reason))
		}
		for _, link := range commit.Sessions {
			if link.Status == resolver.Resolved {
				rootIDs = append(rootIDs, link.Root.ID)
			}
		}
	}
	return rootIDs, err
}
