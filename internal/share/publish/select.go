package publish

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"provenance/internal/git"
	"provenance/internal/share/snapshot"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/trailer"
)

// Candidate is a local tree that may be published.
type Candidate struct {
	Root sessionstore.Session
	// Commit is the last that is tied to the tree, where that is known.
	Commit string
	// Held says why the tree is published only if a person names it. It is empty if a push publishes it.
	Held string

	// until is the last second in which an event may have begun.
	until    int64
	aliases  []string
	mentions []mention
	// isRequested is true where a person, and not a push, asks for it to be published.
	isRequested bool
}

func (c Candidate) ids() []string { return append([]string{c.Root.ID}, c.aliases...) }

// links returns those that a reader needs, to get from the tree's commits to its snapshot.
func (c Candidate) links() []snapshot.Link {
	var links []snapshot.Link
	for _, m := range c.mentions {
		if next := (snapshot.Link{Key: m.key, Root: c.Root.ID}); m.isLink() && !slices.Contains(links, next) {
			links = append(links, next)
		}
	}
	return links
}

// whole is the until of a tree that no commit bounds.
const whole = math.MaxInt64/1000 - 1

// mention ties a session to a commit, by its id in the message or by a link.
type mention struct {
	id, commit string
	second     int64
	// key is set only for a link.
	key resolver.CommitKey
	// early is true of a commit that was first made before sharing was enabled.
	early bool
	// queued is true of what an earlier push left waiting.
	queued bool
}

func (m mention) isLink() bool { return m.key != resolver.CommitKey{} }

// isBefore reports whether a commit was first made before a time.
func isBefore(commit git.Commit, t time.Time) bool {
	return commit.AuthorTime.Before(t) || commit.CommitTime.Before(t)
}

// sessionKey is in every message that names a session.
const sessionKey = "-session"

func (s *Sharer) mentionsIn(commits []git.Commit) []mention {
	agents := s.Store.Agents()
	since := s.Terms().Since

	var mentions []mention
	for _, commit := range commits {
		early := isBefore(commit, since)
		second := min(commit.CommitTime.Unix(), whole-1)
		for _, named := range trailer.Find([]byte(commit.Message), agents) {
			mentions = append(mentions, mention{id: named.ID, commit: commit.SHA, second: second, early: early})
		}
	}
	return mentions
}

// candidates gathers mentions by tree. It passes over sessions that are not on this machine.
func (s *Sharer) candidates(ctx context.Context, mentions []mention) ([]Candidate, error) {
	byID := map[string][]mention{}
	var ids []string
	for _, m := range mentions {
		if byID[m.id] == nil {
			ids = append(ids, m.id)
		}
		byID[m.id] = append(byID[m.id], m)
	}
	if err := s.Store.RefreshTrees(ctx, ids...); err != nil {
		return nil, err
	}

	var candidates []Candidate
	for _, id := range ids {
		root, err := s.localRoot(ctx, id)
		if errors.Is(err, sessionstore.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}

		at := slices.IndexFunc(candidates, func(candidate Candidate) bool { return candidate.Root.ID == root.ID })
		if at < 0 {
			at = len(candidates)
			candidates = append(candidates, Candidate{Root: root})
		}
		candidates[at].mentions = append(candidates[at].mentions, byID[id]...)
	}

	for i, candidate := range candidates {
		candidates[i] = s.newCandidate(candidate.Root, candidate.mentions)
	}
	return candidates, nil
}

const (
	heldEarly     = "its commit is from before sharing was enabled"
	heldElsewhere = "it ran outside this repository"
)

// newCandidate bounds a tree by the last of its mentions.
func (s *Sharer) newCandidate(root sessionstore.Session, mentions []mention) Candidate {
	c := Candidate{Root: root, Held: heldEarly, until: math.MinInt64, mentions: mentions}
	for _, m := range mentions {
		if !slices.Contains(c.ids(), m.id) {
			c.aliases = append(c.aliases, m.id)
		}
		if m.second > c.until {
			c.until = m.second
			c.Commit = m.commit
		}
		if !m.early {
			c.Held = ""
		}
	}

	if !s.setup.Holds(root.Location.Directory) {
		c.Held = heldElsewhere
	}
	return c
}

// localRoot takes a whole id.
func (s *Sharer) localRoot(ctx context.Context, id string) (sessionstore.Session, error) {
	session, err := s.Store.Get(ctx, id)

	// The store also takes the start of an id, and may have answered with longer ones.
	matchedAsPrefix := errors.Is(err, sessionstore.ErrAmbiguous) || (err == nil && session.ID != id)
	if matchedAsPrefix {
		return session, sessionstore.ErrNotFound
	}
	if err != nil {
		return session, err
	}

	return s.Store.Get(ctx, session.RootID)
}
