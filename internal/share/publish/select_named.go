package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/sessionstore"
)

// Errors of [Sharer.Named].
var (
	ErrNoSession    = errors.New("no session is named")
	ErrNoTranscript = errors.New("no transcript on this machine")
)

// Named returns the trees that a commit, a range or a session id stands for. A person named them, so none is held.
func (s *Sharer) Named(ctx context.Context, argument string) ([]Candidate, error) {
	mentions, err := s.mentionsOfCommits(ctx, argument)
	if errors.Is(err, git.ErrUnknownRevision) {
		mentions, err = s.mentionsOfSession(ctx, argument)
	}
	if err != nil {
		return nil, err
	}

	if len(mentions) == 0 {
		fix := "no session on this machine wrote it either; to publish one all the same, give its id"
		if !s.mayLink() {
			fix = "to publish the sessions that wrote its lines, run 'provenance setup --share' first"
		}
		return nil, hint.Wrap(fmt.Errorf("%w in %.80q", ErrNoSession, argument), "%s", fix)
	}

	candidates, err := s.candidates(ctx, mentions)
	if err == nil && len(candidates) == 0 {
		err := fmt.Errorf("session %s has %w", mentions[0].id, ErrNoTranscript)
		return nil, hint.Wrap(err, "only the machine on which it ran can publish it")
	}

	for i := range candidates {
		candidates[i].Held = ""
	}
	return candidates, err
}

func (s *Sharer) mentionsOfCommits(ctx context.Context, revision string) ([]mention, error) {
	commits, err := s.repo.Select(ctx, revision)
	if err != nil {
		return nil, err
	}

	links, err := s.linksOf(ctx, commits)
	return append(s.mentionsIn(commits), links...), err
}

// find takes a local session's id, which may be shortened.
func (s *Sharer) find(ctx context.Context, id string) (sessionstore.Session, error) {
	if err := s.Store.RefreshTrees(ctx, id); err != nil {
		return sessionstore.Session{}, err
	}
	return s.Store.Get(ctx, id)
}

// mentionsOfSession bounds a tree by its commits. Where none names it, it goes whole.
func (s *Sharer) mentionsOfSession(ctx context.Context, id string) ([]mention, error) {
	session, err := s.find(ctx, id)
	if errors.Is(err, sessionstore.ErrNotFound) {
		err = fmt.Errorf("%.80q is neither a commit here nor a session on this machine", id)
		err = hint.Wrap(err, "'provenance sessions --here' lists this repository's sessions")
	}
	if err != nil {
		return nil, err
	}
	tree, err := s.Store.Tree(ctx, session.RootID)
	if err != nil {
		return nil, err
	}
	isOfOthers := func(m mention) bool {
		return !slices.ContainsFunc(tree, func(member sessionstore.Session) bool { return member.ID == m.id })
	}

	stamped, err := s.repo.Matching(ctx, sessionKey, "--all")
	if err != nil {
		return nil, err
	}
	mentions := slices.DeleteFunc(s.mentionsIn(stamped), isOfOthers)
	if len(mentions) == 0 {
		mentions = []mention{{id: session.RootID, second: whole}}
	}

	sinceItBegan := fmt.Sprint("--max-age=", tree[0].Time.Created/1000)
	later, err := s.repo.List(ctx, sinceItBegan, "--branches", "--remotes", "HEAD")
	if err != nil {
		return nil, err
	}
	links, err := s.linksOf(ctx, later)
	return append(mentions, slices.DeleteFunc(links, isOfOthers)...), err
}

// Current returns the trees of HEAD and of the unpushed commits before it, and those that are waiting.
func (s *Sharer) Current(ctx context.Context) ([]Candidate, error) {
	head, err := s.repo.Commits(ctx, []string{"HEAD"})
	if err != nil {
		return nil, err
	}
	pushed := "--remotes"
	if remote := s.repo.DefaultRemote(ctx, s.setup); remote != "" {
		pushed += "=" + remote + "/*"
	}
	unpushed, err := s.repo.List(ctx, "HEAD", "--not", pushed)
	if err != nil {
		return nil, err
	}

	// A person is asking, so HEAD counts however old it is.
	mentions := s.mentionsIn(head)
	for i := range mentions {
		mentions[i].early = false
	}
	own := append(s.ownSince(ctx, s.Terms().LinksSince, unpushed), s.ownSince(ctx, time.Time{}, head)...)

	return s.goingNext(ctx, append(mentions, s.mentionsIn(unpushed)...), own)
}

// RecentCommits is how many commits Recent looks at, of those that are stamped and of all.
const RecentCommits = 100

// Recent returns the trees of HEAD's last commits, and those that are waiting.
func (s *Sharer) Recent(ctx context.Context) ([]Candidate, error) {
	stamped, err := s.repo.Matching(ctx, sessionKey, fmt.Sprint("--max-count=", RecentCommits), "HEAD")
	if err != nil {
		return nil, err
	}
	latest, err := s.repo.Latest(ctx, RecentCommits)
	if err != nil {
		return nil, err
	}

	return s.goingNext(ctx, s.mentionsIn(stamped), s.ownSince(ctx, s.Terms().LinksSince, latest))
}

// goingNext returns the trees of the mentions, of the user's own commits and of the queue, as a push would hold them.
func (s *Sharer) goingNext(ctx context.Context, mentions []mention, own []git.Commit) ([]Candidate, error) {
	links, err := s.linksOf(ctx, own)
	if err != nil {
		return nil, err
	}

	candidates, err := s.candidates(ctx, slices.Concat(mentions, links, s.waiting()))
	if err != nil {
		return nil, err
	}
	return s.followCode(ctx, candidates, Push{})
}
