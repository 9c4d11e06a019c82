package resolver

import (
	"cmp"
	"context"
	"slices"
	"time"

	"provenance/internal/session/activity"
)

// linkByEvidence links each commit that has no link to the one among the sessions that is shown making it.
func (t *tracing) linkByEvidence(ctx context.Context, commits []*tracedCommit, pool pool) {
	for _, commit := range commits {
		if len(commit.links) > 0 {
			continue
		}

		maker, found := madeBy(commit.Commit, pool.sessions, func(c candidate) bool {
			// Whoever rewords a commit, or resolves its conflict, is not its author.
			if c.Reuses && !wasCommitting(pool.sessions, c.Session.RootID, commit.AuthorTime) {
				return false
			}
			// Many repositories have a commit with the same subject.
			ranHere := pool.isFetched || t.reader.Repository.Holds(cmp.Or(c.Directory, c.Session.Location.Directory))
			return c.proof == ByHash || (c.proof == BySubject && ranHere && t.madeItsOriginal(ctx, c, commit))
		})
		if found {
			link := &tracedLink{Link: Link{ID: maker.Session.RootID, Agent: maker.Session.Agent, Basis: Evidence}}
			link.setMaker(maker)
			commit.links = []*tracedLink{link}
		}
	}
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
	originals, _ := t.history.Commits(ctx, []string{announced}) // git may well have dropped it
	return len(originals) == 0 || originals[0].AuthorTime.Equal(commit.AuthorTime)
}

func wasCommitting(sessions []*activity.Session, rootID string, at time.Time) bool {
	holds := func(call activity.CommitCall) bool { return call.Holds(at.Unix()) }
	return slices.ContainsFunc(sessions, func(session *activity.Session) bool {
		return session.RootID == rootID && slices.ContainsFunc(session.Commits, holds)
	})
}
