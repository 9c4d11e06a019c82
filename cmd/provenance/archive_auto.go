package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"provenance/internal/git"
	"provenance/internal/service"
	"provenance/internal/session/archive"
	"provenance/resolver"
)

// archiveBehind starts archiveLinked, if setup has turned the archive on, and does not wait for it.
func archiveBehind(ctx context.Context, app *app, _ []string) error {
	settings, err := app.repo.Settings(ctx)
	if hasHome := service.CacheDir() != ""; err != nil || !hasHome || !archive.IsAutomatic(settings) {
		return err
	}

	if err := git.StartBehind(nil, "hook", archiveEvent); err != nil {
		return fmt.Errorf("warning: sessions are not archived: %w", err)
	}
	return nil
}

// archiveLinked copies the sessions of the latest commits. Nobody reads its errors: doctor tells what is not kept.
func archiveLinked(ctx context.Context, app *app, _ []string) error {
	const limit = 10 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	agents, err := app.service(ctx).Agents()
	if err != nil {
		return err
	}
	app.localOnly = true
	app.noFetch = true
	local, err := app.request(ctx)
	if err != nil {
		return err
	}

	keeper := archive.Keeper{
		Archive: archive.Default(), Repo: app.repo, Store: local.Store, Agents: archiveAgents(agents),
		CacheDir: filepath.Join(service.CacheDir(), "archive-runs"),
		Trace: func(ctx context.Context, commits []string) ([]string, error) {
			return rootsBehind(ctx, local.Resolver, commits)
		},
	}
	return keeper.Run(ctx)
}

// rootsBehind returns the ids of the local roots that made the commits, or wrote their lines.
func rootsBehind(ctx context.Context, local *resolver.Resolver, commits []string) (rootIDs []string, err error) {
	traced, err := local.Log(ctx, resolver.Selection{Commits: commits})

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
