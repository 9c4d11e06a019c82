// Package resolver goes from a commit to the sessions behind it: their roots, the roots' direct
// children, and the call that made the commit.
package resolver

import (
	"context"
	"errors"
	"strings"

	"provenance/internal/git"
	"provenance/sessionstore"
	"provenance/trailer"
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
	// Warn, if set, is told when the commits behind a merge or a squash cannot be had.
	Warn func(error)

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
	history := &git.History{Repo: r.repo(), NoFetch: r.NoFetch}
	defer history.Close()
	selected, err := history.Select(ctx, revision)
	if err != nil {
		return Report{}, err
	}
	// A range already has the commits that its merges bring in, but for those it excludes on purpose.
	isRange := len(selected) != 1 || strings.Contains(revision, "..")
	commits, err := r.expand(ctx, history, r.withMentions(selected), isRange)
	if err != nil {
		return Report{}, err
	}
	return r.report(ctx, commits)
}

func (r *Resolver) repo() git.Repo { return git.Repo{Dir: r.Dir} }

// linkedCommit is a commit with links that are being filled in.
type linkedCommit struct {
	git.Commit
	links []Link
}

// withMentions starts a link for each session that a commit's message names.
func (r *Resolver) withMentions(commits []git.Commit) []linkedCommit {
	var agents []string
	for _, source := range r.Store.Sources() {
		agents = append(agents, source.Name())
	}
	linked := make([]linkedCommit, len(commits))
	for i, commit := range commits {
		linked[i] = linkedCommit{commit, []Link{}}
		for _, mention := range trailer.Find([]byte(commit.Message), agents) {
			link := Link{ID: mention.ID, Agent: mention.Agent, Basis: Message}
			if mention.Final {
				link.Basis = Trailer
			}
			linked[i].links = append(linked[i].links, link)
		}
	}
	return linked
}

func (r *Resolver) report(ctx context.Context, commits []linkedCommit) (Report, error) {
	digests := newDigests(commits)
	if err := r.linkByEvidence(ctx, commits, digests); err != nil {
		return Report{}, err
	}
	var links []*Link
	for _, commit := range commits {
		for i := range commit.links {
			links = append(links, &commit.links[i])
		}
	}
	if err := r.locate(ctx, links); err != nil {
		return Report{}, err
	}
	report := Report{Commits: []Commit{}}
	for _, commit := range commits {
		for i, link := range commit.links {
			if link.Status != Resolved {
				continue
			}
			if err := describe(ctx, &commit.links[i], commit.Commit, digests); err != nil {
				return Report{}, err
			}
		}
		report.Commits = append(report.Commits, Commit{
			SHA: commit.SHA, Subject: commit.Subject, Author: commit.Author, Time: commit.CommitTime.UnixMilli(), Sessions: commit.links,
		})
	}
	return report, nil
}
