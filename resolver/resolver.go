// Package resolver goes from a commit to the sessions behind it: their roots, the roots' direct
// children, and the call that made the commit.
//
// [Resolver.Resolve] is the way in. It starts a [Link] for each session that a commit's message names, and for a
// commit that names none it searches the sessions of that time and place. Each link is then located, on this machine
// or in a snapshot, and described: the requests, edits and checks that led to the commit. A commit without a link
// has an [Absence], which says why.
package resolver

import (
	"context"
	"errors"
	"strings"

	"provenance/sessionstore"
)

// Resolver resolves the commits of one repository. It refreshes as much of the store as it needs.
// One resolver serves one goroutine; several may share a store.
type Resolver struct {
	// Dir is a directory of the repository. Empty means the current one.
	Dir   string
	Store *sessionstore.Store
	// Fetcher, if set, is asked for the sessions that Store lacks.
	Fetcher Fetcher
	// NoFetch forbids every use of the network.
	NoFetch bool
	// Warn, if set, is told what could not be searched or read. The report marks the commits whose search failed.
	Warn func(error)
	// Checks are further commands that count as checks. Each stands for any command that starts with its words.
	Checks []string
	// CacheDir, if set, keeps what each session did, so that a search reads each transcript once.
	CacheDir string
	// Progress, if set, is told how far such a search has got with the transcripts that it must read.
	Progress func(done, total int)

	// cleanups release what has been fetched.
	cleanups []func() error
}

// Close releases what was fetched. Trees that came from snapshots cannot be read afterwards.
// It leaves Store open.
func (r *Resolver) Close() error {
	var err error
	for _, cleanup := range r.cleanups {
		err = errors.Join(err, cleanup())
	}
	r.cleanups = nil
	return err
}

// Resolve reports on whatever git rev-parse takes for a commit, or on a range such as A..B, newest
// first. A merge that names no session is followed by the commits that it brings in.
func (r *Resolver) Resolve(ctx context.Context, revision string) (Report, error) {
	return r.newTracing(ctx).resolve(ctx, revision)
}

// ResolveFully is [Resolver.Resolve], but it searches a commit that names a session
// for others that wrote its lines too.
func (r *Resolver) ResolveFully(ctx context.Context, revision string) (Report, error) {
	t := r.newTracing(ctx)
	t.searchesAll = true
	return t.resolve(ctx, revision)
}

func (t *tracing) resolve(ctx context.Context, revision string) (Report, error) {
	defer t.history.Close()

	selected, err := t.history.Select(ctx, revision)
	if err != nil {
		return Report{}, err
	}
	commits := t.withMentions(selected)

	// A range already has the commits that its merges bring in, but for those it excludes on purpose.
	isRange := len(selected) != 1 || strings.Contains(revision, "..")
	if !isRange {
		commits = append(commits, t.mergedBy(ctx, commits[0])...)
	}
	if err := t.trace(ctx, commits); err != nil {
		return Report{}, err
	}

	// A review names the tests that a commit takes away, whoever made it.
	if isRange || len(commits) > 1 {
		t.readDiffs(ctx, commits)
	}

	report := Report{Commits: []Commit{}}
	for _, commit := range commits {
		if err := t.describe(ctx, commit); err != nil {
			return Report{}, err
		}

		reported := commit.report()
		commit.describeTests(&reported)
		report.Commits = append(report.Commits, reported)
	}
	return report, nil
}

func (t *tracing) describe(ctx context.Context, commit *tracedCommit) error {
	for _, link := range commit.resolvedLinks() {
		if err := link.describe(ctx, commit); err != nil {
			return err
		}
	}
	return nil
}
