package resolver

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"provenance/internal/files"
)

// linkByEvidence links each commit that names no session to the local session that is shown making it.
func (r *Resolver) linkByEvidence(ctx context.Context, commits []linkedCommit, digests *digests) error {
	var times []time.Time
	for _, commit := range commits {
		if len(commit.links) == 0 {
			times = append(times, commit.AuthorTime, commit.CommitTime)
		}
	}
	if len(times) == 0 {
		return nil
	}
	if err := r.Store.Refresh(ctx); err != nil {
		return err
	}
	spanning, err := r.Store.Spanning(ctx, times)
	if err != nil || len(spanning) == 0 {
		return err
	}
	sessions, err := digests.of(ctx, r.Store, spanning)
	if err != nil {
		return err
	}
	worktrees, err := r.repo().Places(ctx)
	if err != nil {
		return err
	}
	for i, commit := range commits {
		if len(commit.links) > 0 {
			continue
		}
		maker, found := madeBy(commit.Commit, sessions, func(c candidate) bool {
			// Whoever rewords a commit, or resolves its conflict, is not its author.
			if c.reuses() && !wasCommitting(sessions, c.session.RootID, commit.AuthorTime) {
				return false
			}
			// Many repositories have a commit with the same subject.
			return c.proof == ByHash || c.proof == BySubject && c.succeeded(commit.Subject) &&
				isWithin(cmp.Or(c.event.Directory, c.session.Location.Directory), worktrees)
		})
		if found {
			commits[i].links = []Link{{ID: maker.session.RootID, Agent: maker.session.Agent, Basis: Evidence, MadeBy: maker.call()}}
		}
	}
	return nil
}

func wasCommitting(sessions []*digest, rootID string, at time.Time) bool {
	return slices.ContainsFunc(sessions, func(d *digest) bool {
		return d.session.RootID == rootID && slices.ContainsFunc(d.calls, func(call committingCall) bool { return call.holds(at.Unix()) })
	})
}

func isWithin(directory string, tops []string) bool {
	if resolved, err := filepath.EvalSymlinks(directory); err == nil {
		directory = resolved
	}
	return slices.ContainsFunc(tops, func(top string) bool { return files.IsWithin(top, directory) })
}
