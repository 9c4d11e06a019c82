package service

import (
	"context"
	"errors"
	"strings"

	"provenance/agent"
	"provenance/internal/diagnose/triage"
	"provenance/internal/git"
	"provenance/internal/history/stats"
	"provenance/internal/privacy"
	"provenance/resolver"
	"provenance/sessionstore"
)

// Request serves one command or one request to a server, on one goroutine.
// The resolver's own questions, such as Resolve, Log, Blame, Diff and Find, are among its methods.
type Request struct {
	*resolver.Resolver
	service *Service
}

// NewRequest starts on a question. Close must follow.
func (s *Service) NewRequest() (*Request, error) {
	store, err := s.Store()
	if err != nil {
		return nil, err
	}

	return &Request{service: s, Resolver: &resolver.Resolver{
		Dir:         s.Dir,
		Store:       store,
		Fetcher:     s.Fetcher,
		NoFetch:     s.NoFetch,
		Checks:      s.Rules().Checks,
		SignOfAgent: agent.SignIn,
		RetentionOf: s.retentionOf,
		CacheDir:    CacheDir(),
		Progress:    s.progress("reading", 20),
		Warn: func(err error) {
			// Only at the end is it known whether a failed search is a warning or the error.
			if !errors.As(err, new(resolver.SearchError)) {
				s.Warn(err)
			}
		},
	}}, nil
}

// Close releases the snapshots that were fetched.
func (r *Request) Close() error {
	r.service.tidy()
	return r.Resolver.Close()
}

// NewGate returns what the request's results must pass before they are written in a form that is made to travel.
func (r *Request) NewGate() (*privacy.Gate, error) {
	learner, err := r.service.learner()
	if err != nil {
		return nil, err
	}
	return privacy.NewGate(learner, r.Resolver), nil
}

// Why says which edit wrote the first of some lines, what was asked, and why.
func (r *Request) Why(ctx context.Context, lines resolver.FileLines) (triage.Attribution, error) {
	return triage.Blame(ctx, r.Resolver, lines)
}

// Change is what a commit or a range changes.
type Change struct {
	Revision string
	// Message is that of the commit, and empty for a range.
	Message string
	Diff    resolver.Diff
}

// Change returns as much as could be read, even with an error. paths, if there are any, keep only those files.
func (r *Request) Change(ctx context.Context, revision string, paths ...string) (change Change, err error) {
	change.Revision = revision
	if !strings.Contains(revision, "..") {
		commits, _ := git.Repo{Dir: r.Dir}.Select(ctx, revision) // Diff fails too
		if len(commits) == 1 {
			change.Message = commits[0].Message
		}
	}
	change.Diff, err = r.Diff(ctx, resolver.Change{Revision: revision, Paths: paths})
	return change, err
}

// Triage ranks commits by what ties them to the failures of some logs.
func (r *Request) Triage(ctx context.Context, request triage.Request) (triage.Report, error) {
	return triage.Run(ctx, r.Resolver, request)
}

// Stats adds up the lines and tokens of some commits.
func (r *Request) Stats(ctx context.Context, query stats.Query, by stats.By) (stats.Report, error) {
	return stats.Run(ctx, r.Resolver, query, by)
}

// Figures is Stats for a caller that groups them in several ways.
func (r *Request) Figures(ctx context.Context, query stats.Query) (stats.Figures, error) {
	return stats.Count(ctx, r.Resolver, query)
}

// List looks for new sessions before a first page. Later pages only query, so paging stays quick.
func List(ctx context.Context, store *sessionstore.Store, query sessionstore.Query) (sessionstore.Page, error) {
	if query.Cursor == "" {
		if err := store.Refresh(ctx); err != nil {
			return sessionstore.Page{}, err
		}
	}
	return store.List(ctx, query)
}
