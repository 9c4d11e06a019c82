package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"provenance/internal/base/hint"
	"provenance/internal/git"
)

// hookTimeout bounds each exchange with the remote while a push waits, and hookRounds of it the whole.
const (
	hookTimeout = 10 * time.Second
	hookRounds  = 6
)

// Push is what git tells a pre-push hook.
type Push struct {
	// Remote is a name or a URL, and URL is where it leads.
	Remote, URL string
	// Refs is the hook's input.
	Refs string
	// CommandLine is git's, and nil if it cannot be read.
	CommandLine []string
}

// BeforePush publishes the sessions of the commits that are being pushed, and what earlier pushes
// left waiting. It also returns the trees of this push that are held.
func (s *Sharer) BeforePush(ctx context.Context, push Push) (outcomes []*Outcome, held []Candidate, err error) {
	subcommand, arguments := git.Subcommand(push.CommandLine)
	isSurelyReal := subcommand == "push"
	if isSurelyReal && isDryRun(arguments) {
		return nil, nil, nil
	}

	var commits []git.Commit
	if selection := push.selection(); selection != nil {
		if commits, err = s.repo.List(ctx, selection...); err != nil {
			return nil, nil, err
		}
	}

	// They are queued before any transcript is looked for, so that no failure from here on loses one.
	pushed := s.mentionsIn(commits)
	if isSurelyReal {
		if err := s.enqueue(pushed); err != nil {
			return nil, nil, err
		}
	}

	// The sessions that commits name go even if the search for the others fails.
	links, searchErr := s.linksOfPush(ctx, commits, isSurelyReal)

	going, held, err := s.choose(ctx, push, append(pushed, links...))
	if err != nil || len(going) == 0 {
		return nil, held, cmp.Or(err, searchErr)
	}
	if !isSurelyReal {
		err := errors.New("the push's arguments cannot be read, so it may be a dry run")
		return nil, held, hint.Wrap(err, "run 'provenance share push'")
	}

	outcomes, err = s.publishBeside(ctx, push, going)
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
func (s *Sharer) publishBeside(ctx context.Context, push Push, candidates []Candidate) ([]*Outcome, error) {
	p, err := s.connectedPublication()
	if err != nil {
		return nil, err
	}

	// git would reject its own update of a ref that we had moved meanwhile.
	if strings.Contains(push.Refs, " "+p.prefix) {
		err := fmt.Errorf("this push itself changes refs under %s", p.prefix)
		return nil, hint.Wrap(err, "'git push --mirror' deletes every snapshot; run 'provenance share push' afterwards")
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

// selection returns the arguments of git rev-list for the commits that are new to the remote, or nil.
func (p Push) selection() []string {
	tips, bases := p.objects()
	if len(tips) == 0 {
		return nil
	}
	return slices.Concat(tips, []string{"--not", "--remotes=" + p.Remote + "/*"}, bases)
}

// objects returns what the refs are to point at, and what they point at now.
func (p Push) objects() (tips, bases []string) {
	for line := range strings.Lines(p.Refs) {
		// The first field is what the user typed, and may have spaces.
		if fields := strings.Fields(line); len(fields) >= 4 {
			tips = append(tips, fields[len(fields)-3])
			bases = append(bases, fields[len(fields)-1])
		}
	}
	return objectIDs(tips), objectIDs(bases)
}

// objectIDs drops repeats, the zeros that stand for no object, and whatever git could take for an option.
func objectIDs(words []string) []string {
	slices.Sort(words)
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool {
		isZeros := strings.Trim(word, "0") == ""
		isHex := strings.Trim(word, "0123456789abcdef") == ""
		return isZeros || !isHex
	})
}
