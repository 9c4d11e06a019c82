package resolver

import (
	"context"
)

// expand adds, after a merge that names no session, the commits that it brings in.
func (r *Resolver) expand(ctx context.Context, commits []linkedCommit, isRange bool) ([]linkedCommit, error) {
	if isRange || len(commits[0].links) > 0 || len(commits[0].Parents) < 2 {
		return commits, nil
	}
	parents := commits[0].Parents
	present, err := r.repo().Commits(ctx, parents)
	if err != nil || len(present) < len(parents) {
		return commits, err
	}
	merged, err := r.repo().Between(ctx, parents[:1], parents[1:])
	return append(commits, r.withMentions(merged)...), err
}
