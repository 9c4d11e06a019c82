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

	"provenance/internal/session/activity"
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
	// SignOfAgent, if set, says in words how a commit shows an agent other than by a session's id, or returns "".
	SignOfAgent func(authorEmail, message string) string
	// RetentionOf, if set, says in a sentence when an agent deletes its transcripts, or returns "".
	RetentionOf func(agent string) string
	// CacheDir, if set, keeps what each session did, and the attribution of each commit.
	CacheDir string
	// Progress, if set, is told how far the reading of the transcripts, and then of the commits, has got.
	Progress func(done, total int)

	// fetched has where each fetched tree came from, by its root.
	fetched map[string]fetchedTree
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
	r.fetched, r.cleanups = nil, nil
	return err
}

// Resolve reports on whatever git rev-parse takes for a commit, or on a range such as A..B, newest
// first. A merge that names no session is followed by the commits that it brings in.
func (r *Resolver) Resolve(ctx context.Context, revision string) (Report, error) {
	t := r.newTracing(ctx)
	defer t.close()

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
	if err := t.trace(ctx, commits, false); err != nil {
		return Report{}, err
	}

	// A review names the tests that a commit takes away, whoever made it.
	return t.describeAll(ctx, commits, isRange || len(commits) > 1)
}

// ResolveUncommitted is [Resolver.Resolve] for the index, or for all that is not committed, untracked
// files included. The commit that it reports on has no SHA.
func (r *Resolver) ResolveUncommitted(ctx context.Context, onlyStaged bool) (Commit, error) {
	t := r.newTracing(ctx)
	defer t.close()

	change, err := t.traceUncommitted(ctx, onlyStaged)
	if err != nil {
		return Commit{}, err
	}
	report, err := t.describeAll(ctx, []*tracedCommit{change}, true)
	if err != nil {
		return Commit{}, err
	}
	return report.Commits[0], nil
}

// NewReader returns a reader of what sessions did, with the resolver's rules and cache. Close must follow.
func (r *Resolver) NewReader() *activity.Reader {
	reader := activity.NewReader(r.Store, activity.Rules{Checks: r.Checks}, r.CacheDir)
	reader.Progress = r.Progress
	return reader
}
