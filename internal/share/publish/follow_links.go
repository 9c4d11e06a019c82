package publish

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"provenance/internal/git"
	"provenance/internal/share/snapshot"
)

// One session often writes several commits, of which the user pushes one and keeps another. No trailer
// shows that to them. So a link waits until the snapshot would show no commit that is still private.

// holdLinks cuts each tree back to the links that come before its first private commit.
func (s *Sharer) holdLinks(ctx context.Context, candidates []Candidate, push Push) ([]Candidate, error) {
	began := int64(math.MaxInt64)
	for _, candidate := range candidates {
		if candidate.Held == "" && len(candidate.links()) > 0 {
			began = min(began, candidate.Root.Time.Created)
		}
	}
	if began == math.MaxInt64 {
		return candidates, nil
	}

	private, err := s.privateTies(ctx, time.UnixMilli(began), push)
	for i, candidate := range candidates {
		if candidate.Held != "" {
			continue
		}
		if err != nil {
			reason := "its other commits could not be searched: " + err.Error()
			candidates[i] = s.withLinksBefore(candidate, math.MinInt64, reason)
		} else if first, found := s.firstPrivate(candidate, private); found {
			candidates[i] = s.withLinksBefore(candidate, first.second, s.earlierIsAbsent(first.commit))
		}
	}
	return candidates, ctx.Err()
}

// privateTies traces the commits since a time that are on a local branch, and neither are on the
// destination nor go there now. For a destination that is only for snapshots, any remote will do.
func (s *Sharer) privateTies(ctx context.Context, since time.Time, push Push) ([]tie, error) {
	commits, err := s.repo.List(ctx, fmt.Sprint("--max-age=", since.Unix()), "--branches", "HEAD")
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	var names []string
	for _, commit := range commits {
		names = append(names, commit.SHA)
	}

	public, isOnlyForSnapshots, err := s.arrivedTips(ctx, push, names[0])
	if err != nil {
		return nil, err
	}
	if isOnlyForSnapshots {
		if public, err = s.repo.TrackedTips(ctx, s.setup.Remotes()); err != nil {
			return nil, err
		}
		tips, bases := push.objects()
		public = slices.Concat(public, tips, bases)
	}
	if byHand := push.Remote == ""; byHand {
		public = append(public, "HEAD")
	}

	absent, err := s.repo.NotReachedFrom(ctx, public, names)
	if err != nil {
		return nil, err
	}
	commits = slices.DeleteFunc(commits, func(commit git.Commit) bool { return !absent[commit.SHA] })

	trace := s.trace
	if push.Remote != "" {
		trace = s.traceInHook
	}
	ties, _, err := trace(ctx, commits)
	return ties, err
}

// firstPrivate returns the earliest of a tree's private commits whose work only its links would show.
func (s *Sharer) firstPrivate(candidate Candidate, private []tie) (first tie, found bool) {
	shown := s.publishedUntil(candidate.Root.ID)
	if named := s.withLinksBefore(candidate, math.MinInt64, "it has only links"); named.Held == "" {
		shown = max(shown, named.until)
	}

	for _, tie := range private {
		copyGoes := slices.Contains(candidate.links(), snapshot.Link{Key: tie.key, Root: tie.id})
		isHidden := tie.id == candidate.Root.ID && tie.second > shown && !copyGoes
		if isHidden && (!found || tie.second < first.second) {
			first = tie
			found = true
		}
	}
	return first, found
}

// withLinksBefore drops a tree's links from a second on. If nothing is left to go, it holds the tree for a reason.
func (s *Sharer) withLinksBefore(candidate Candidate, second int64, reason string) Candidate {
	kept := slices.DeleteFunc(slices.Clone(candidate.mentions), func(m mention) bool {
		return m.isLink() && m.second >= second
	})
	if narrowed := s.newCandidate(candidate.Root, kept); narrowed.Held == "" {
		return narrowed
	}

	candidate.Held = reason
	return candidate
}
