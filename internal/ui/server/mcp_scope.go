package server

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/resolver"
	"provenance/sessionstore"
)

// scope is the worktrees whose sessions an MCP client may see. It is nil when it may see all.
type scope []string

const widerScope = "start the server as 'provenance mcp --all' to see the sessions of every directory"

func scopeOf(ctx context.Context, dir string) (scope, error) {
	worktrees, err := git.Repo{Dir: dir}.Places(ctx)
	if errors.Is(err, git.ErrNoRepository) {
		return nil, hint.Wrap(err, widerScope)
	}
	return worktrees, err
}

// sees goes by the root, since a subagent may work in a copy of the repository.
// A snapshot was fetched for this repository, wherever it ran.
func (s scope) sees(tree resolver.Tree) bool {
	hasRoot := func(worktree string) bool { return files.IsWithin(worktree, tree.Root.Location.Directory) }
	return s == nil || tree.Snapshot || slices.ContainsFunc(s, hasRoot)
}

// find is [resolver.Resolver.Find] for the sessions in scope.
func (c call) find(ctx context.Context, id string) (sessionstore.Session, resolver.Tree, error) {
	session, tree, err := c.resolver.Find(ctx, id)
	if err == nil && !c.scope.sees(tree) {
		err := fmt.Errorf("session %.80q did not run in this repository", id)
		return sessionstore.Session{}, resolver.Tree{}, hint.Wrap(err, widerScope)
	}
	return session, tree, err
}
