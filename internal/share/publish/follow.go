package publish

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"provenance/internal/git"
	"provenance/internal/share/snapshot"
)

// A transcript holds the code that it wrote. So it must not reach a remote before its commit does,
// or pushing a branch to a private remote would publish the work on the public one.

// followCode cuts each tree back to what may go with push, and holds a tree of which nothing may.
func (s *Sharer) followCode(ctx context.Context, candidates []Candidate, push Push) ([]Candidate, error) {
	candidates, err := s.keepArrived(ctx, candidates, push)
	if err != nil {
		return nil, err
	}
	return s.holdLinks(ctx, candidates, push)
}

// keepArrived cuts each tree back to the commits that the destination has, and
// holds a tree that has none. It looks only at commits that are being pushed somewhere, or are waiting.
func (s *Sharer) keepArrived(ctx context.Context, candidates []Candidate, push Push) ([]Candidate, error) {
	absent, err := s.absentCommits(ctx, candidates, push)
	if err != nil || len(absent) == 0 {
		return candidates, err
	}

	for i, candidate := range candidates {
		if candidate.Held != "" {
			continue
		}

		arrived := slices.DeleteFunc(slices.Clone(candidate.mentions), func(m mention) bool { return absent[m.commit] })
		narrowed := s.newCandidate(candidate.Root, arrived)
		if narrowed.Held != "" {
			candidates[i].Held = fmt.Sprintf("its commit is not on %s yet", s.Terms().Remote)
			continue
		}

		// A snapshot starts where its session does, so it would show the work on earlier commits too.
		earlier, err := s.earlierAbsent(ctx, candidate, narrowed, absent)
		if err != nil {
			return nil, err
		}
		if earlier != "" {
			narrowed.Held = s.earlierIsAbsent(earlier)
		}
		candidates[i] = narrowed
	}
	return candidates, nil
}

func (s *Sharer) earlierIsAbsent(commit string) string {
	return fmt.Sprintf("its earlier commit %.7s is not on %s yet", commit, s.Terms().Remote)
}

// absentCommits returns the pushed commits of the candidates that the destination is not known to have.
func (s *Sharer) absentCommits(ctx context.Context, candidates []Candidate, push Push) (map[string]bool, error) {
	var pushed []string
	pushedNow := map[string]bool{}
	for _, candidate := range candidates {
		for _, m := range candidate.mentions {
			if !m.queued && push.Remote != "" {
				pushedNow[m.commit] = true
			}
			if m.queued || pushedNow[m.commit] {
				pushed = append(pushed, m.commit)
			}
		}
	}
	if len(pushed) == 0 {
		return nil, nil
	}

	there, isOnlyForSnapshots, err := s.arrivedTips(ctx, push, pushed[0])
	if err != nil || isOnlyForSnapshots {
		return nil, err
	}
	absent, err := s.repo.NotReachedFrom(ctx, there, pushed)
	if err != nil {
		return nil, err
	}

	// A commit that has been waiting may have arrived in a way that left no trace in this clone.
	if slices.ContainsFunc(pushed, func(commit string) bool { return absent[commit] && !pushedNow[commit] }) {
		return s.repo.NotReachedFrom(ctx, append(there, s.destinationTips(ctx)...), pushed)
	}
	return absent, nil
}

// arrivedTips returns the commits at which the destination's branches stand after push. There are
// none if it is only for snapshots: chosen apart from the code's remote, and with no history in common with code.
func (s *Sharer) arrivedTips(
	ctx context.Context, push Push, code string,
) (there []string, isOnlyForSnapshots bool, err error) {
	url := s.Terms().URL
	remotes := s.setup.RemotesAt(url)
	if there, err = s.repo.TrackedTips(ctx, remotes); err != nil {
		return nil, false, err
	}
	if s.IsSeparate(ctx) && !s.repo.SharesHistory(ctx, code, there) {
		return nil, true, nil
	}

	if slices.ContainsFunc(remotes, s.setup.PushesToSeveral) {
		there = s.destinationTips(ctx)
	}

	if s.goesToDestination(push) {
		tips, bases := push.objects()
		there = slices.Concat(there, tips, bases)
	}
	return there, false, nil
}

// destinationTips asks the destination for its branches and tags. Without an answer, commits go on waiting.
func (s *Sharer) destinationTips(ctx context.Context) []string {
	remote, setup, err := s.destination()
	if err != nil {
		return nil
	}
	refs, _ := refsOf(ctx, remote, setup, "--heads", "--tags")
	return slices.Collect(maps.Values(refs))
}

// refsOf lists a remote's refs while a push waits, so it never prompts and never takes long.
func refsOf(ctx context.Context, remote snapshot.Remote, setup *git.Setup, options ...string) (map[string]string, error) {
	repo, cleanup, err := setup.Temporary()
	if err != nil {
		return nil, err
	}
	defer cleanup()

	remote.Prompts = git.NoPrompts
	remote.Timeout = cmp.Or(remote.Timeout, hookTimeout)
	return repo.RemoteRefs(ctx, remote.Remote, options...)
}

// earlierAbsent returns an absent commit whose work the narrowed tree would show, or "". A commit does not
// count once it is on no branch, as after a squash, or if a copy of it goes, as after a cherry-pick.
func (s *Sharer) earlierAbsent(ctx context.Context, tree, narrowed Candidate, absent map[string]bool) (string, error) {
	var names []string
	for _, m := range tree.mentions {
		if m.second <= narrowed.until {
			names = append(names, m.commit)
		}
	}
	commits, err := s.repo.Commits(ctx, names)
	if err != nil {
		return "", err
	}

	for _, commit := range commits {
		isCopy := func(other git.Commit) bool {
			return !absent[other.SHA] && other.AuthorTime.Equal(commit.AuthorTime) && other.Subject == commit.Subject
		}
		if !absent[commit.SHA] || slices.ContainsFunc(commits, isCopy) {
			continue
		}

		if onBranch, err := s.repo.IsOnBranch(ctx, commit.SHA); err != nil || onBranch {
			return commit.SHA, err
		}
	}
	return "", nil
}
