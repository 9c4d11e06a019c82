package resolver

import (
	"context"
	"path"
	"slices"
	"time"

	"provenance/internal/session/activity"
	"provenance/sessionstore"
)

// searchHere finds this machine's sessions that were committing at the commits' times, or had
// edited files of those names shortly before.
func (t *tracing) searchHere(ctx context.Context, commits []*tracedCommit) (pool, error) {
	commits = slices.DeleteFunc(slices.Clone(commits), func(commit *tracedCommit) bool { return !commit.isSearched })
	if len(commits) == 0 {
		return pool{}, nil
	}
	if err := t.Store.Refresh(ctx); err != nil {
		return pool{}, err
	}

	sessions, preceded, err := t.sessionsAround(ctx, commits)
	if err != nil {
		return pool{}, err
	}

	t.readDiffs(ctx, preceded)
	search := activity.Search{Names: map[string]bool{}, CacheDir: t.CacheDir, Progress: t.Progress}
	for _, commit := range preceded {
		search.Seconds = append(search.Seconds, commit.AuthorTime.Unix(), commit.CommitTime.Unix())
		for _, file := range commit.diff.Files {
			search.Names[path.Base(file.Path)] = true
			search.Names[path.Base(file.From)] = true
		}
	}
	slices.Sort(search.Seconds)

	found, err := t.reader.Search(ctx, sessions, search)
	for _, commit := range commits {
		if len(commit.links) == 0 {
			commit.fail(t.Store.Unsearched(), "not every store of sessions could be searched")
		}
	}
	for _, session := range found {
		if session.Unread == nil || !t.reader.Repository.Holds(session.Location.Directory) {
			continue
		}
		for _, commit := range preceded {
			if commit.follows(session.Session) {
				commit.fail(session.Unread, "session %s could not be searched", session.ID)
			}
		}
	}
	return pool{sessions: found}, err
}

// sessionsAround returns the sessions that ran at or shortly before one of the commits, and the commits that have any.
func (t *tracing) sessionsAround(
	ctx context.Context, commits []*tracedCommit,
) (around []sessionstore.Session, preceded []*tracedCommit, err error) {
	from, to := timeAround(commits)
	sessions, err := t.Store.During(ctx, from, to.Add(time.Second))
	if err != nil {
		return nil, nil, err
	}

	isPreceded := make([]bool, len(commits))
	for _, session := range sessions {
		isAround := false
		ranHere := session.ParentID == "" && t.reader.Repository.Holds(session.Location.Directory)
		for i, commit := range commits {
			if !commit.follows(session) {
				continue
			}

			isAround = true
			isPreceded[i] = true
			if ranHere {
				commit.sessionsBefore++
			}
		}
		if isAround {
			around = append(around, session)
		}
	}

	for i, commit := range commits {
		if isPreceded[i] {
			preceded = append(preceded, commit)
		}
	}
	return around, preceded, nil
}

// timeAround returns the time in which the work on some commits can have been done.
func timeAround(commits []*tracedCommit) (from, to time.Time) {
	from = commits[0].earliestEdit()
	to = commits[0].CommitTime

	for _, commit := range commits {
		written := time.UnixMilli(commit.written().Time)
		from = slices.MinFunc([]time.Time{from, commit.earliestEdit(), commit.CommitTime}, time.Time.Compare)
		to = slices.MaxFunc([]time.Time{to, commit.CommitTime, written}, time.Time.Compare)
	}
	return from, to
}

// follows reports whether a session ran at, or shortly before, the commit's time. A fork that
// began later may hold the only copy of that history.
func (c *tracedCommit) follows(session sessionstore.Session) bool {
	ranSince := session.Time.Updated >= c.earliestEdit().UnixMilli()
	hadBegun := session.Time.Created <= max(c.written().Time, c.CommitTime.UnixMilli()+999)+editsLast.Milliseconds()
	return ranSince && hadBegun
}

// loadCachedTrees spares an answer about many commits the reading of each linked tree's transcripts.
func (t *tracing) loadCachedTrees(ctx context.Context, commits []*tracedCommit) error {
	var roots []string
	for _, commit := range commits {
		for _, link := range commit.resolvedLinks() {
			if link.activity == nil && !link.Snapshot {
				roots = append(roots, link.Root.ID)
			}
		}
	}

	var sessions []sessionstore.Session
	for _, id := range distinct(roots) {
		tree, err := t.Store.Tree(ctx, id)
		if err != nil {
			return err
		}
		sessions = append(sessions, tree...)
	}

	_, err := t.reader.Search(ctx, sessions, activity.Search{All: true, CacheDir: t.CacheDir, Progress: t.Progress})
	return err
}
