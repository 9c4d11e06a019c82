package resolver

import (
	"context"
	"slices"
	"time"

	"provenance/internal/session/activity"
	"provenance/internal/trace/attribution"
	"provenance/sessionstore"
)

// searchHere gives each commit, as its candidates, this machine's sessions that ran during or shortly before it.
func (t *tracing) searchHere(ctx context.Context, commits []*tracedCommit) error {
	if len(commits) == 0 {
		return nil
	}
	if err := t.Store.Refresh(ctx); err != nil {
		return err
	}

	from, to := timeAround(commits)
	sessions, err := t.Store.During(ctx, from, to.Add(attribution.ClockSkew))
	if err != nil {
		return err
	}

	reaches := make([]attribution.Reach, len(commits))
	for i, commit := range commits {
		reaches[i] = commit.period().Reach()
	}
	sessions = slices.DeleteFunc(sessions, func(session sessionstore.Session) bool {
		return !slices.ContainsFunc(reaches, func(reach attribution.Reach) bool { return reach.Follows(session.Time) })
	})

	outlines, err := t.reader.Outlines(ctx, t.Store, sessions)
	if err != nil {
		return err
	}
	t.attributor.Add(t.Store, true, outlines)

	for _, commit := range commits {
		commit.isSearched = true
		if len(commit.links) == 0 {
			commit.fail(t.Store.Unsearched(), "not every store of sessions could be searched")
		}
	}
	for _, session := range outlines {
		ranHere := t.repository.HasWorktree(session.Location.Directory)
		for i, commit := range commits {
			if reaches[i].Follows(session.Time) {
				commit.addCandidate(session, ranHere && session.Time.Created <= reaches[i].Latest)
			}
		}
	}
	return nil
}

func (c *tracedCommit) addCandidate(session *activity.Outline, ranHere bool) {
	if len(session.Commits) > 0 {
		c.candidates = append(c.candidates, session)
	}
	if !ranHere {
		return
	}

	c.lastEntryHere = max(c.lastEntryHere, session.Time.Updated)
	if session.ParentID == "" {
		c.sessionsBefore++
	}
	if session.Unread != nil && c.linkTo(session.RootID) == nil {
		c.fail(session.Unread, "session %s could not be searched", session.ID)
	}
}

// timeAround returns the time in which the work on some commits can have been done.
func timeAround(commits []*tracedCommit) (from, to time.Time) {
	first, last := commits[0].period().Earliest(), commits[0].period().Latest()
	for _, commit := range commits {
		first = min(first, commit.period().Earliest(), commit.CommitTime.UnixMilli())
		last = max(last, commit.period().Latest())
	}
	return time.UnixMilli(first), time.UnixMilli(last)
}
