package server

import (
	"context"
	"errors"
	"fmt"

	"provenance/internal/git"
	"provenance/resolver"
)

// commitsOf returns a tree's commits, and what could not be searched for more.
func (p pageRequest) commitsOf(ctx context.Context, tree resolver.Tree) (commits []resolver.Commit, problems []string) {
	p.resolver.Warn = func(err error) { problems = append(problems, err.Error()) }
	log, err := p.resolver.Log(ctx, resolver.Selection{Session: tree.Root.ID})
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		p.resolver.Warn(fmt.Errorf("its commits could not be searched: %w", err))
	}
	return log.Commits, problems
}
