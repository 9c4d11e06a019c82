package share

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"provenance/internal/git"
	"provenance/internal/hint"
	"provenance/sessionstore"
	"provenance/trailer"
)

// Candidate is a local tree that may be published.
type Candidate struct {
	Root sessionstore.Session
	// Commit is the last that names the tree, where that is known.
	Commit string
	// Held says why the tree is published only if a person names it. It is empty if a push publishes it.
	Held string

	// until is the last second in which an event may have begun.
	until    int64
	aliases  []string
	mentions []mention
}

func (c Candidate) ids() []string { return append([]string{c.Root.ID}, c.aliases...) }

// whole is the until of a tree that no commit bounds.
const whole = math.MaxInt64/1000 - 1

// mention is a session's id in a commit.
type mention struct {
	id, commit string
	second     int64
	// early is true of a commit that was first made before sharing was enabled.
	early bool
	// queued is true of what an earlier push left waiting.
	queued bool
}

// sessionKey is in every message that names a session.
const sessionKey = "-session"

func (s *Sharer) mentionsIn(commits []git.Commit) []mention {
	var agents []string
	for _, source := range s.Store.Sources() {
		agents = append(agents, source.Name())
	}
	var mentions []mention
	since := s.Terms().Since
	for _, commit := range commits {
		early := slices.ContainsFunc([]time.Time{commit.AuthorTime, commit.CommitTime}, since.After)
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
		if byID[m.id] = append(byID[m.id], m); len(byID[m.id]) == 1 {
			ids = append(ids, m.id)
		}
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
	if errors.Is(err, sessionstore.ErrAmbiguous) || err == nil && session.ID != id {
		err = sessionstore.ErrNotFound
	}
	if err != nil {
		return session, err
	}
	return s.Store.Get(ctx, session.RootID)
}

// Errors of [Sharer.Named].
var (
	ErrNoSession    = errors.New("no session is named")
	ErrNoTranscript = errors.New("no transcript on this machine")
)

// Named returns the trees that a commit, a range or a session id stands for. A person named them, so none is held.
func (s *Sharer) Named(ctx context.Context, argument string) ([]Candidate, error) {
	commits, err := s.repo.Select(ctx, argument)
	mentions := s.mentionsIn(commits)
	if errors.Is(err, git.ErrUnknownRevision) {
		mentions, err = s.mentionsOf(ctx, argument)
	}
	if err != nil {
		return nil, err
	}
	candidates, err := s.candidates(ctx, mentions)
	switch {
	case len(mentions) == 0:
		return nil, hint.Wrap(fmt.Errorf("%w in %.80q", ErrNoSession, argument), "name stamped commits, or a session's id")
	case err == nil && len(candidates) == 0:
		return nil, hint.Wrap(fmt.Errorf("session %s has %w", mentions[0].id, ErrNoTranscript), "only the machine on which it ran can publish it")
	}
	for i := range candidates {
		candidates[i].Held = ""
	}
	return candidates, err
}

// find takes a local session's id, which may be shortened.
func (s *Sharer) find(ctx context.Context, id string) (sessionstore.Session, error) {
	if err := s.Store.RefreshTrees(ctx, id); err != nil {
		return sessionstore.Session{}, err
	}
	return s.Store.Get(ctx, id)
}

// mentionsOf bounds a tree by the commits that name it. Where none does, it goes whole.
func (s *Sharer) mentionsOf(ctx context.Context, id string) ([]mention, error) {
	session, err := s.find(ctx, id)
	if errors.Is(err, sessionstore.ErrNotFound) {
		err = hint.Wrap(fmt.Errorf("%.80q is neither a commit here nor a session on this machine", id), "'provenance sessions --here' lists this repository's sessions")
	}
	if err != nil {
		return nil, err
	}
	tree, err := s.Store.Tree(ctx, session.RootID)
	if err != nil {
		return nil, err
	}
	commits, err := s.repo.Matching(ctx, sessionKey, "--all")
	mentions := slices.DeleteFunc(s.mentionsIn(commits), func(m mention) bool {
		return !slices.ContainsFunc(tree, func(member sessionstore.Session) bool { return member.ID == m.id })
	})
	if len(mentions) == 0 {
		mentions = []mention{{id: session.RootID, second: whole}}
	}
	return mentions, err
}

// Current returns the trees that HEAD and the unpushed commits before it name, and those that are waiting.
func (s *Sharer) Current(ctx context.Context) ([]Candidate, error) {
	head, err := s.repo.Commits(ctx, []string{"HEAD"})
	if err != nil {
		return nil, err
	}
	mentions := s.mentionsIn(head)
	for i := range mentions {
		mentions[i].early = false // a person is asking
	}
	pushed := "--remotes"
	if remote := s.repo.DefaultRemote(ctx, s.setup); remote != "" {
		pushed += "=" + remote + "/*"
	}
	unpushed, err := s.repo.Matching(ctx, sessionKey, "HEAD", "--not", pushed)
	if err != nil {
		return nil, err
	}

	candidates, err := s.candidates(ctx, slices.Concat(mentions, s.mentionsIn(unpushed), s.waiting()))
	if err != nil {
		return nil, err
	}
	return s.followCode(ctx, candidates, Push{})
}

// RecentCommits is how many stamped commits Recent looks at.
const RecentCommits = 100

// Recent returns the trees that HEAD's last stamped commits name, and those that are waiting.
func (s *Sharer) Recent(ctx context.Context) ([]Candidate, error) {
	commits, err := s.repo.Matching(ctx, sessionKey, fmt.Sprint("--max-count=", RecentCommits), "HEAD")
	if err != nil {
		return nil, err
	}

	candidates, err := s.candidates(ctx, append(s.mentionsIn(commits), s.waiting()...))
	if err != nil {
		return nil, err
	}
	return s.followCode(ctx, candidates, Push{})
}
