package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/privacy/redact"
	"provenance/internal/share/snapshot"
)

// hookTimeout bounds each exchange with the remote while a push waits, and hookRounds of it the whole.
const (
	hookTimeout = 10 * time.Second
	hookRounds  = 6
)

// maxHeldBytes is how much of the transcripts a publication keeps in memory, so as to read them once.
const maxHeldBytes = 64 << 20

// AfterPush publishes the sessions of the commits that a git process has pushed, and what earlier pushes left
// waiting. It also returns the trees of this push that are held. isReal says that the push is known to be no dry run.
func (s *Sharer) AfterPush(
	ctx context.Context, notes PushNotes, process int, isReal bool,
) (outcomes []*Outcome, held []Candidate, err error) {
	pushes, err := s.takeArrived(ctx, notes, process, isReal)

	// The scanner's rules take as long to load as the sessions to choose, and are then kept.
	if len(s.waiting()) > 0 {
		go func() { _, _ = redact.New(nil) }() // publishing tells of a failure
	}

	// A transcript is gone through to trace its edits, to learn its secrets, and to send what is new.
	defer s.Store.HoldEvents(maxHeldBytes)()

	for _, push := range pushes {
		published, kept, publishErr := s.publishArrived(ctx, push)
		outcomes = append(outcomes, published...)
		held = append(held, kept...)
		err = cmp.Or(err, publishErr)
	}
	return outcomes, held, err
}

// arrival is the part of a push that its remote has accepted.
type arrival struct {
	Push
	commits []git.Commit
}

// takeArrived moves what has arrived of the noted pushes into the queue, where no later failure loses it.
func (s *Sharer) takeArrived(
	ctx context.Context, notes PushNotes, process int, isReal bool,
) (arrivals []arrival, err error) {
	for _, path := range notes.finished(process) {
		for _, push := range readPushes(path) {
			arrived, askErr := s.arrivedPart(ctx, push)
			if isReal || len(arrived.Updates) > 0 {
				arrivals = append(arrivals, arrived)
			}
			err = cmp.Or(err, askErr, s.enqueueCommits(ctx, arrived.commits))
		}

		if removeErr := os.Remove(path); !errors.Is(removeErr, os.ErrNotExist) {
			err = cmp.Or(err, removeErr)
		}
	}
	return arrivals, err
}

func (s *Sharer) enqueueCommits(ctx context.Context, commits []git.Commit) error {
	if err := s.enqueue(s.mentionsIn(commits)); err != nil || !s.mayLink() {
		return err
	}
	return s.markUnsearched(s.ownSince(ctx, s.Terms().LinksSince, commits))
}

// arrivedPart leaves out of a push the updates that are not known to have taken place, with their commits.
// It returns the rest also with an error.
func (s *Sharer) arrivedPart(ctx context.Context, push Push) (arrival, error) {
	arrived := arrival{Push: push}
	var askErr error
	arrived.Updates, askErr = s.accepted(ctx, push)

	ids := push.Commits
	if len(arrived.Updates) < len(push.Updates) {
		tips, _ := arrived.objects()
		absent, err := s.repo.NotReachedFrom(ctx, tips, ids)
		if err != nil {
			return arrived, err
		}
		ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return absent[id] })
	}

	var err error
	arrived.commits, err = s.repo.Commits(ctx, ids)
	return arrived, cmp.Or(err, askErr)
}

// accepted returns the updates that the remote has made. It asks only where the remote-tracking branches do not tell.
func (s *Sharer) accepted(ctx context.Context, push Push) ([]git.Update, error) {
	asked := s.addressOf(push)
	refs := map[string]string{}
	if slices.Contains(s.setup.Remotes(), asked) {
		tracked, err := s.repo.Refs(ctx, "refs/remotes/"+push.Remote+"/")
		if err != nil {
			return nil, err
		}
		for branch, id := range tracked {
			refs["refs/heads/"+branch] = id
		}
	}

	tracked := madeAmong(push.Updates, refs)
	if len(tracked) == len(push.Updates) {
		return tracked, nil
	}

	remote, _ := snapshot.NewRemote(asked, s.settings, s.Prompts) // publishing tells of a bad setting
	refs, err := refsOf(ctx, remote, s.setup.ForPushing(asked))
	if err != nil {
		return tracked, hint.Wrap(fmt.Errorf("%s did not say what it accepted: %w", remote, err),
			"for what it has, run 'provenance share push RANGE'")
	}
	return madeAmong(push.Updates, refs), nil
}

// madeAmong returns the updates that a remote with these refs has made.
func madeAmong(updates []git.Update, refs map[string]string) []git.Update {
	return slices.DeleteFunc(slices.Clone(updates), func(update git.Update) bool {
		// A review system keeps what is pushed to such a ref under a name of its own choice.
		if strings.HasPrefix(update.Ref, "refs/for/") {
			return !slices.Contains(slices.Collect(maps.Values(refs)), update.New)
		}
		return refs[update.Ref] != update.New
	})
}

func (s *Sharer) publishArrived(ctx context.Context, push arrival) (outcomes []*Outcome, held []Candidate, err error) {
	// The sessions that commits name go even if the search for the others fails.
	links, searchErr := s.linksOfPush(ctx, push.commits)

	going, held, err := s.choose(ctx, push.Push, append(s.mentionsIn(push.commits), links...))
	if err != nil || len(going) == 0 {
		return nil, held, cmp.Or(err, searchErr)
	}

	outcomes, err = s.publishBeside(ctx, going)
	return outcomes, held, cmp.Or(err, searchErr)
}

// choose parts the trees that go with a push from those that are held, and tidies the queue.
func (s *Sharer) choose(ctx context.Context, push Push, pushed []mention) (going, held []Candidate, err error) {
	mentions := slices.Concat(pushed, s.waiting())
	candidates, err := s.candidates(ctx, mentions)
	if err != nil {
		return nil, nil, err
	}

	var absent []string
	for _, m := range mentions {
		if !slices.ContainsFunc(candidates, func(c Candidate) bool { return slices.Contains(c.ids(), m.id) }) {
			absent = append(absent, m.id)
		}
	}
	s.giveUpIfOld(absent)

	for _, candidate := range candidates {
		if candidate.Held == heldElsewhere {
			s.dequeue(candidate)
		}
	}

	if candidates, err = s.followCode(ctx, candidates, push); err != nil {
		return nil, nil, err
	}
	going, held = SplitHeld(candidates)

	// The push that queued a tree has told of it already.
	held = slices.DeleteFunc(held, func(c Candidate) bool {
		return !slices.ContainsFunc(c.mentions, func(m mention) bool { return !m.queued })
	})
	return going, held, nil
}

// publishBeside publishes while a push waits, so it never prompts and never takes long.
func (s *Sharer) publishBeside(ctx context.Context, candidates []Candidate) ([]*Outcome, error) {
	p, err := s.connectedPublication()
	if err != nil {
		return nil, err
	}

	p.Prompts = git.NoPrompts
	p.Timeout = cmp.Or(p.Timeout, hookTimeout)

	limit := hookRounds * p.Timeout
	tooSlow := hint.Wrap(fmt.Errorf("not done within %v", limit),
		"run 'provenance share push', which has no such limit")
	ctx, cancel := context.WithTimeoutCause(ctx, limit, tooSlow)
	defer cancel()

	return p.publish(ctx, candidates)
}

// SplitHeld parts the trees that a push publishes from those that a person must name.
func SplitHeld(candidates []Candidate) (going, held []Candidate) {
	for _, candidate := range candidates {
		if candidate.Held == "" {
			going = append(going, candidate)
		} else {
			held = append(held, candidate)
		}
	}
	return going, held
}
