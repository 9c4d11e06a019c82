package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"provenance/internal/git"
	"provenance/resolver"
)

// foundCommits are those of one tree. Finding them takes seconds in a long history, so the server keeps
// the last ones for a reader who pages through a session or filters it. They are not redacted.
type foundCommits struct {
	basis   commitsBasis
	commits []resolver.Commit
}

// commitsBasis is what a tree's commits were found from.
type commitsBasis struct {
	// refs lists HEAD and every ref, with their commits.
	refs string
	// versions has an entry for each session of the tree.
	versions map[string]int64
}

func (b commitsBasis) equal(other commitsBasis) bool {
	return b.refs == other.refs && maps.Equal(b.versions, other.versions)
}

// commitsOf returns a tree's commits, and what could not be searched for more.
func (p pageRequest) commitsOf(ctx context.Context, tree resolver.Tree) (commits []resolver.Commit, problems []string) {
	basis, hasBasis := p.basisOf(ctx, tree)
	if last := p.lastFound.Load(); hasBasis && last != nil && last.basis.equal(basis) {
		return last.commits, nil
	}

	p.resolver.Warn = func(err error) { problems = append(problems, err.Error()) }
	log, err := p.resolver.Log(ctx, resolver.Selection{Session: tree.Root.ID})
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		p.resolver.Warn(fmt.Errorf("its commits could not be searched: %w", err))
	}
	commits = withoutChanges(log.Commits)

	isWhole := len(problems) == 0 && ctx.Err() == nil
	if hasBasis && isWhole && !slices.ContainsFunc(commits, dependsOnRemote) {
		p.lastFound.Store(&foundCommits{basis, commits})
	}
	return commits, problems
}

func (p pageRequest) basisOf(ctx context.Context, tree resolver.Tree) (basis commitsBasis, isKnown bool) {
	refs, err := p.repo.Output(ctx, "show-ref", "--head")
	if err != nil {
		return commitsBasis{}, false
	}
	sessions, err := p.resolver.Store.Tree(ctx, tree.Root.ID)
	if err != nil || len(sessions) == 0 {
		return commitsBasis{}, false
	}

	var ids []string
	for _, session := range sessions {
		ids = append(ids, session.ID)
	}
	versions, err := p.resolver.Store.Versions(ctx, ids)
	return commitsBasis{string(refs), versions}, err == nil
}

// dependsOnRemote is true of a commit with a snapshot, which is closed when its request ends, and of one
// whose session may yet be published.
func dependsOnRemote(commit resolver.Commit) bool {
	isSnapshot := func(link resolver.Link) bool { return link.Snapshot }
	return commit.IsIncomplete() || slices.ContainsFunc(commit.Sessions, isSnapshot)
}
