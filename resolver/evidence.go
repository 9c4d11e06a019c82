package resolver

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"provenance/internal/session/activity"
	"provenance/internal/trace/attribution"
	"provenance/internal/trace/identity"
)

// linkByEvidence links a commit that has no transcript yet to the one among its candidates that is shown making it.
func (t *tracing) linkByEvidence(ctx context.Context, commit *tracedCommit) error {
	commit.amends = t.amendsOf(ctx, commit)
	if len(commit.resolvedLinks()) > 0 || commit.uncommitted != nil {
		return nil
	}

	ranHere := func(c candidate) bool {
		return slices.Contains(commit.published, c.Session.RootID) || t.relationOf(c) == identity.Ours
	}
	// Whoever rewords a commit, or resolves its conflict, is not its author. Only its edits can show more.
	onlyAmends := func(c candidate) bool {
		return c.Reuses && !wasCommitting(commit.candidates, c.Session.RootID, commit.AuthorTime)
	}

	if amender, found := t.makerAmong(ctx, commit, commit.candidates, onlyAmends, ranHere); found {
		commit.amender = &amender
	}
	maker, found := t.makerAmong(ctx, commit, commit.candidates, func(c candidate) bool { return !onlyAmends(c) }, ranHere)
	if !found || commit.linkTo(maker.Session.RootID) != nil {
		return nil
	}

	link, err := t.newLink(ctx, maker.Session.RootID, maker.Session.Agent, Evidence)
	link.setMaker(maker)

	// An id that the model itself wrote into the message, and that leads nowhere, names no other session.
	commit.links = append(slices.DeleteFunc(commit.links, func(named *tracedLink) bool {
		return named.Agent == link.Agent && strings.Contains(maker.Command, named.ID)
	}), link)
	return err
}

// amendsOf returns, by root, the last call that amended some version of a commit. A later
// amend or rebase leaves neither that call's hash nor its time, so it goes by the subject.
func (t *tracing) amendsOf(ctx context.Context, commit *tracedCommit) map[string]activity.Step {
	if !commit.CommitTime.After(commit.AuthorTime) {
		return nil
	}

	amends := map[string]activity.Step{}
	for _, session := range commit.candidates {
		for i := range session.Commits {
			c := candidate{CommitCall: &session.Commits[i]}
			isBetween := commit.AuthorTime.Unix() <= c.Last && c.Time/1000 <= commit.CommitTime.Unix()
			if !c.Reuses || c.Replays || !isBetween || c.Time < amends[session.RootID].Time {
				continue
			}

			announced := c.announcedHash(commit.Subject)
			if announced != "" && t.relationOf(c) == identity.Ours && t.mayBeVersionOf(ctx, announced, commit) {
				amends[session.RootID] = c.Step
			}
		}
	}
	return amends
}

// makerAmong returns the call that made a commit which does not name its session. Many repositories
// have a commit with the same subject, so without the hash, it must have run here.
func (t *tracing) makerAmong(
	ctx context.Context, commit *tracedCommit, sessions []*activity.Outline, counts, ranHere func(candidate) bool,
) (candidate, bool) {
	return madeBy(commit.Commit, sessions, func(c candidate) bool {
		return counts(c) && (c.proof == ByHash || (c.proof == BySubject && ranHere(c) && t.madeItsOriginal(ctx, c, commit)))
	})
}

func (t *tracing) relationOf(c candidate) identity.Relation {
	return t.attributor.RelationOf(c.Session, cmp.Or(c.Directory, c.Session.Location.Directory))
}

// linkWriters links the trees that the commit's attribution gives lines to.
func (t *tracing) linkWriters(ctx context.Context, commit *tracedCommit) error {
	if commit.attribution == nil {
		return nil
	}

	for _, writer := range commit.attribution.Writers {
		if commit.linkTo(writer.RootID) != nil {
			continue
		}
		link, err := t.newLink(ctx, writer.RootID, writer.Agent, Edits)
		if err != nil {
			return err
		}

		link.end = attribution.EndOf(commit.period().Written)
		if maker, found := t.makerOfWriter(ctx, commit, link); found {
			link.Basis = Evidence
			link.setMaker(maker)
		}
		link.endsEarly = link.Status == Resolved && !link.Snapshot && t.isStaleCopy(ctx, commit, link)
		commit.links = append(commit.links, link)
	}
	return nil
}

// makerOfWriter returns a call that was too little to link its tree, before that was seen to have written the commit's lines.
func (t *tracing) makerOfWriter(ctx context.Context, commit *tracedCommit, link *tracedLink) (candidate, bool) {
	if commit.amender != nil && commit.amender.Session.RootID == link.ID {
		return *commit.amender, true
	}
	if commit.uncommitted != nil || slices.ContainsFunc(commit.links, func(other *tracedLink) bool { return other.MadeBy != nil }) {
		return candidate{}, false
	}

	return t.makerAmong(ctx, commit, link.outlines,
		func(c candidate) bool { return !c.Reuses },
		func(c candidate) bool { return t.relationOf(c) == identity.Unknown })
}

// madeItsOriginal judges a call that has a commit's subject but not its hash.
func (t *tracing) madeItsOriginal(ctx context.Context, c candidate, commit *tracedCommit) bool {
	// A call that was refused or interrupted made no commit, though a person may then have used its message.
	announced := c.announcedHash(commit.Subject)
	if announced == "" {
		return c.Succeeded
	}

	// The call made a commit with another hash. That is this one only if it has been rewritten since.
	wasRewritten := commit.CommitTime.After(commit.AuthorTime) || c.Replays
	if !wasRewritten || !c.ranIn(commit.AuthorTime.Unix()) {
		return false
	}
	return t.mayBeVersionOf(ctx, announced, commit)
}

// mayBeVersionOf is false if a hash is known to be that of a commit which was written at another time.
func (t *tracing) mayBeVersionOf(ctx context.Context, hash string, commit *tracedCommit) bool {
	originals, _ := t.history.Commits(ctx, []string{hash}) // git may well have dropped it
	return len(originals) == 0 || originals[0].AuthorTime.Equal(commit.AuthorTime)
}

func wasCommitting(sessions []*activity.Outline, rootID string, at time.Time) bool {
	holds := func(call activity.CommitCall) bool { return holdsWithDelay(&call, at.Unix()) }
	return slices.ContainsFunc(sessions, func(session *activity.Outline) bool {
		return session.RootID == rootID && slices.ContainsFunc(session.Commits, holds)
	})
}
