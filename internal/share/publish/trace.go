package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/snapshot"
	"provenance/resolver"
)

// tie is a session of this machine that made a commit, or wrote its lines.
type tie struct {
	mention
	// isNamed is true if the commit's message names the session, which then needs no link.
	isNamed bool
}

// trace finds the sessions of commits, without the network. It also returns the commits whose search failed.
func (s *Sharer) trace(ctx context.Context, commits []git.Commit) (ties []tie, failed []string, err error) {
	var names []string
	keys := map[string]resolver.CommitKey{}
	for _, commit := range commits {
		_, isRepeat := keys[commit.SHA]
		if isMerge := len(commit.Parents) > 1; !isMerge && !isRepeat {
			names = append(names, commit.SHA)
			keys[commit.SHA] = resolver.KeyOf(commit.AuthorEmail, commit.AuthorTime)
		}
	}
	if len(names) == 0 {
		return nil, nil, nil
	}

	local := resolver.Resolver{
		Dir: s.repo.Dir, Store: s.Store, NoFetch: true, Checks: s.settings["check"], CacheDir: s.ActivityCache,
	}
	defer local.Close()
	report, err := local.Log(ctx, resolver.Selection{Commits: names})
	if err != nil {
		return nil, nil, err
	}

	for _, commit := range report.Commits {
		if commit.SearchFailed {
			failed = append(failed, commit.SHA)
		}
		for _, session := range commit.Sessions {
			if session.Status == resolver.Resolved {
				ties = append(ties, newTie(commit.SHA, keys[commit.SHA], session))
			}
		}
	}
	return ties, failed, nil
}

func newTie(commit string, key resolver.CommitKey, session resolver.Link) tie {
	// Not the committer's time: a rebase days later would publish all that the session did in between.
	second := min(max(session.Until/1000, key.Second), whole-1)

	return tie{
		mention: mention{id: session.Root.ID, commit: commit, second: second, key: key},
		isNamed: session.Basis != resolver.Edits && session.Basis != resolver.Evidence,
	}
}

func linksAmong(ties []tie) []mention {
	var links []mention
	for _, tie := range ties {
		if !tie.isNamed {
			links = append(links, tie.mention)
		}
	}
	return links
}

// mayLink reports whether the user has agreed to links. While sharing is off, a preview shows what enabling would send.
func (s *Sharer) mayLink() bool { return !s.Enabled() || !s.Terms().LinksSince.IsZero() }

// linksOf returns a mention for each local session that is behind one of the commits, and is not named by it.
func (s *Sharer) linksOf(ctx context.Context, commits []git.Commit) ([]mention, error) {
	if !s.mayLink() {
		return nil, nil
	}
	ties, _, err := s.trace(ctx, commits)
	return linksAmong(ties), err
}

// ownSince keeps the commits that the user first made after a time. A push links no others.
func (s *Sharer) ownSince(ctx context.Context, since time.Time, commits []git.Commit) []git.Commit {
	isByUser := s.repo.IsByUser(ctx)
	return slices.DeleteFunc(slices.Clone(commits), func(commit git.Commit) bool {
		return !isByUser(commit) || isBefore(commit, since)
	})
}

// linksOfPush is linksOf for the commits that are marked as unsearched: those of a push, and those that earlier
// pushes could not search. What it finds is queued.
func (s *Sharer) linksOfPush(ctx context.Context, pushed []git.Commit) ([]mention, error) {
	unsearched := s.unsearched()
	commits, err := s.repo.Commits(ctx, unsearched)
	if err != nil {
		return nil, err
	}

	ties, failed, err := s.traceInHook(ctx, commits)
	if err != nil {
		return nil, err
	}
	links := linksAmong(ties)
	if err := s.enqueue(links); err != nil {
		return nil, err
	}
	s.markSearched(slices.DeleteFunc(unsearched, func(commit string) bool { return slices.Contains(failed, commit) }))

	// The links of earlier pushes come from the queue.
	return slices.DeleteFunc(links, func(m mention) bool {
		return !slices.ContainsFunc(pushed, func(commit git.Commit) bool { return commit.SHA == m.commit })
	}), nil
}

// traceInHook is trace with a time limit. What has been read is kept, so the next push gets further.
func (s *Sharer) traceInHook(ctx context.Context, commits []git.Commit) ([]tie, []string, error) {
	remote, _ := snapshot.NewRemote("", s.settings, s.Prompts) // publishing tells of a bad setting
	limit := cmp.Or(remote.Timeout, hookTimeout)
	tooSlow := fmt.Errorf("the sessions that wrote these commits were not found within %v", limit)

	ctx, cancel := context.WithTimeoutCause(ctx, limit, hint.Wrap(tooSlow, "the next push goes on looking"))
	defer cancel()

	ties, failed, err := s.trace(ctx, commits)
	return ties, failed, cmp.Or(context.Cause(ctx), err)
}
