package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/snapshot"
)

// CheckKeepsSnapshots returns an error for a push that would delete snapshots, tombstones or links, or take a
// snapshot back. It holds whether or not this clone shares: the remote has other people's too.
// commandLine is git's, and nil if it cannot be read.
func (s *Sharer) CheckKeepsSnapshots(ctx context.Context, push Push, commandLine []string) error {
	remote, _ := snapshot.NewRemote(push.Remote, s.settings, git.NoPrompts) // publishing tells of a bad setting

	command := "git push"
	isAlwaysMirror := s.setup.IsMirror(push.Remote)
	if isAlwaysMirror {
		command = fmt.Sprintf("git -c remote.%s.mirror=false push", remote)
	}

	isLoss := slices.ContainsFunc(push.Updates, func(update git.Update) bool {
		return remote.IsOurRef(update.Ref) && s.discardsOld(ctx, update)
	})
	if !isLoss && (isAlwaysMirror || isMirror(push, commandLine)) {
		isLoss = s.mirrorDeletesOurs(ctx, remote, push)
	}
	if !isLoss {
		return nil
	}

	err := fmt.Errorf("push refused: it would delete or overwrite the shared sessions on %s", remote)
	return hint.Wrap(err, "to mirror only branches and tags, run: "+
		"%s --force --prune %s 'refs/heads/*:refs/heads/*' 'refs/tags/*:refs/tags/*'; "+
		"to delete the sessions all the same, add --no-verify", command, remote)
}

func (s *Sharer) discardsOld(ctx context.Context, update git.Update) bool {
	if update.Old == "" || update.New == "" {
		return update.Old != ""
	}
	_, err := s.repo.Output(ctx, "merge-base", "--is-ancestor", update.Old, update.New)
	return err != nil
}

// isMirror goes by the command line, in which "--m" is enough. Without one, it goes by
// the clone's remote-tracking branches, which hardly any other push sends.
func isMirror(push Push, commandLine []string) bool {
	if commandLine == nil {
		return slices.ContainsFunc(push.Updates, func(u git.Update) bool { return strings.HasPrefix(u.Ref, "refs/remotes/") })
	}

	const option = "--mirror"
	_, arguments := git.Subcommand(commandLine)
	return slices.ContainsFunc(arguments, func(word string) bool {
		return len(word) >= len("--m") && strings.HasPrefix(option, word)
	})
}

// mirrorDeletesOurs asks the remote, since git does not tell the hook what a mirror push deletes.
// Without an answer, only the destination of this clone's own snapshots is taken to have any.
func (s *Sharer) mirrorDeletesOurs(ctx context.Context, remote snapshot.Remote, push Push) bool {
	remote.Name = s.addressOf(push)
	theirs, err := refsOf(ctx, remote, s.setup.ForPushing(remote.Name))
	if err != nil {
		return s.goesToDestination(push)
	}

	own, _ := s.repo.Refs(ctx, "refs/") // without them, all count as deleted
	for ref := range theirs {
		if remote.IsOurRef(ref) && own[strings.TrimPrefix(ref, "refs/")] == "" {
			return true
		}
	}
	return false
}
