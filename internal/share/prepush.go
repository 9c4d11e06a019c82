package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"provenance/internal/git"
	"provenance/internal/hint"
)

// hookTimeout bounds each exchange with the remote while a push waits, and hookRounds of it the whole.
const (
	hookTimeout = 10 * time.Second
	hookRounds  = 6
)

// Push is what git tells a pre-push hook.
type Push struct {
	// Remote is a name or a URL, and Refs the hook's input.
	Remote, Refs string
	// CommandLine is git's, and nil if it cannot be read.
	CommandLine []string
}

// BeforePush publishes the sessions of the commits that are being pushed, and what earlier pushes
// left waiting. It also returns the trees that do not go by themselves.
func (s *Sharer) BeforePush(ctx context.Context, push Push) (outcomes []*Outcome, held []Want, err error) {
	subcommand, arguments := git.Subcommand(push.CommandLine)
	if subcommand == "push" && isDryRun(arguments) {
		return nil, nil, nil
	}
	var commits []git.Commit
	if selection := push.selection(); selection != nil {
		if commits, err = s.repo.Matching(ctx, sessionKey, selection...); err != nil {
			return nil, nil, err
		}
	}
	wants, err := s.wants(ctx, append(s.mentionsIn(commits), s.waiting()...))
	if wants, held = SplitHeld(wants); err != nil || len(wants) == 0 {
		return nil, held, err
	}
	if subcommand != "push" {
		return nil, held, hint.Wrap(errors.New("the push's arguments cannot be read, so it may be a dry run"), "run 'provenance share push'")
	}
	if err := s.enqueue(wants); err != nil {
		return nil, held, err
	}
	outcomes, err = s.publishBeside(ctx, push, wants)
	return outcomes, held, err
}

func (s *Sharer) publishBeside(ctx context.Context, push Push, wants []Want) ([]*Outcome, error) {
	p, err := s.newPublication()
	if err == nil {
		err = p.connect()
	}
	if err != nil {
		return nil, err
	}
	// git would reject its own update of a ref that we had moved meanwhile.
	if strings.Contains(push.Refs, " "+p.prefix) {
		return nil, hint.Wrap(fmt.Errorf("this push itself changes refs under %s", p.prefix), "'git push --mirror' deletes every snapshot; run 'provenance share push' afterwards")
	}
	p.Prompts, p.Timeout = git.NoPrompts, cmp.Or(p.Timeout, hookTimeout)
	limit := hookRounds * p.Timeout
	ctx, cancel := context.WithTimeoutCause(ctx, limit, hint.Wrap(fmt.Errorf("not done within %v", limit), "run 'provenance share push', which has no such limit"))
	defer cancel()
	return p.publish(ctx, wants)
}

// SplitHeld parts the trees that go by themselves from those that a person must name.
func SplitHeld(wants []Want) (going, held []Want) {
	for _, want := range wants {
		if want.Held == "" {
			going = append(going, want)
		} else {
			held = append(held, want)
		}
	}
	return going, held
}

// selection returns the arguments of git rev-list for the commits that are new to the remote, or nil.
func (p Push) selection() []string {
	var tips, bases []string
	isObject := func(id string) bool { return strings.Trim(id, "0") != "" && strings.Trim(id, "0123456789abcdef") == "" }
	for line := range strings.Lines(p.Refs) {
		// The first field is what the user typed, and may have spaces.
		if fields := strings.Fields(line); len(fields) >= 4 {
			tips, bases = append(tips, fields[len(fields)-3]), append(bases, fields[len(fields)-1])
		}
	}
	keep := func(ids []string) []string {
		slices.Sort(ids)
		return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return !isObject(id) })
	}
	if tips = keep(tips); len(tips) == 0 {
		return nil
	}
	return slices.Concat(tips, []string{"--not", "--remotes=" + p.Remote + "/*"}, keep(bases))
}
