package resolver

import (
	"context"
	"slices"
	"strings"
	"time"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/session/archive"
	"provenance/internal/trace/attribution"
	"provenance/transcript"
)

// excludeStaleCopies makes a link missing if only a copy of its tree is at hand, and that ends before the commit.
// The copy's last prompt and checks would be those of earlier work. It reports whether there was any.
func (t *tracing) excludeStaleCopies(ctx context.Context, commit *tracedCommit) bool {
	for _, link := range commit.resolvedLinks() {
		if !t.isStaleCopy(ctx, commit, link) {
			continue
		}

		absence := Absence{
			Reason: "its transcript is gone, and the archived copy ends before this commit",
			Hint:   "'provenance transcript " + link.Root.ID + "' shows what the copy has",
		}
		if link.Snapshot {
			absence.Reason = "its snapshot ends before this commit"
			absence.Hint = "its author can publish the rest with 'provenance share push " + commit.SHA[:7] + "'"
		}

		commit.excluded = append(commit.excluded, link.Root.ID)
		*link = tracedLink{Link: Link{ID: link.ID, Agent: link.Agent, Basis: link.Basis, Status: Missing, Absence: absence}}
	}
	return len(commit.excluded) > 0
}

// isStaleCopy wants proof that a snapshot or an archived copy reaches the commit. That its
// last entry has a later time is none, since git's clock and the agent's may disagree.
func (t *tracing) isStaleCopy(ctx context.Context, commit *tracedCommit, link *tracedLink) bool {
	made := commit.madeIn(link)
	isCopy, isKnownToReach := t.reach(link.Tree, made.AuthorTime)
	if !isCopy || isKnownToReach {
		return false
	}

	// A squash that only quotes the id comes after its session, and says nothing of when that committed.
	hasEveryLine := commit.attribution != nil && !commit.attribution.HasUntracedLines && len(commit.attribution.Writers) > 0
	if link.Basis == Message || hasEveryLine {
		return false
	}

	_, isShown := madeBy(made, link.outlines, func(candidate) bool { return true })
	return !isShown && !slices.ContainsFunc(link.outlines, func(session *activity.Outline) bool {
		goesOn := time.UnixMilli(session.Time.Updated).After(made.AuthorTime.Add(attribution.ClockSkew))
		return goesOn || t.ranScriptAt(ctx, link, session, made.AuthorTime)
	})
}

// madeIn returns the commit itself or, for a squash, the last one behind it that names a link's session.
func (c *tracedCommit) madeIn(link *tracedLink) git.Commit {
	for _, behind := range c.squashed {
		if strings.Contains(behind.Message, link.ID) {
			return behind
		}
	}
	return c.Commit
}

// reach reports whether a tree is a copy, and whether whoever made it knew it to be complete at a commit's time.
func (t *tracing) reach(tree Tree, written time.Time) (isCopy, isKnownToReach bool) {
	if tree.Snapshot {
		return true, t.fetched[tree.Root.ID].Covers(tree.Root.ID, written.Unix())
	}
	currentAt, isCopy := archive.Default().CurrentAt(tree.Root)
	return isCopy, currentAt.After(written.Add(attribution.ClockSkew))
}

// ranScriptAt reports whether a command that may have committed unseen, such as a script, was running at a time.
func (t *tracing) ranScriptAt(ctx context.Context, link *tracedLink, session *activity.Outline, at time.Time) bool {
	rules := activity.Rules{Checks: t.Checks}
	for event, err := range t.StoreOf(link.Tree).Events(ctx, session.ID) {
		wasRunning := event.Time/1000 <= at.Unix() && (event.Running() || event.EndTime/1000 >= at.Unix())
		if err != nil || event.Kind != transcript.Tool || event.Command == "" || !wasRunning {
			continue
		}

		madeAnother := slices.ContainsFunc(session.Commits, func(call activity.CommitCall) bool { return call.Seq == event.Seq })
		if !madeAnother && !rules.IsCheck(event.Command) {
			return true
		}
	}
	return false
}
