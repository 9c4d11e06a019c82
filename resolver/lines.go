package resolver

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"provenance/internal/activity"
	"provenance/internal/attribution"
	"provenance/internal/git"
)

// readDiffs gives the commits that have none their diffs.
func (t *tracing) readDiffs(ctx context.Context, commits []*tracedCommit) {
	var wanted []git.Commit
	for _, commit := range commits {
		if commit.diff == nil {
			wanted = append(wanted, commit.Commit)
		}
	}

	diffs := t.history.Diffs(ctx, wanted, t.paths...)
	for _, commit := range commits {
		commit.diff = cmp.Or(commit.diff, diffs[commit.SHA])
	}
}

// traceLines replays, for each file of the commits, the edits that may have gone into it.
func (t *tracing) traceLines(ctx context.Context, commits []*tracedCommit, pool pool) error {
	index := indexOf(commits, pool)
	commits = slices.DeleteFunc(slices.Clone(commits), func(commit *tracedCommit) bool {
		return len(commit.resolvedLinks()) == 0 && len(commit.published) == 0 && commit.diff == nil
	})
	t.readDiffs(ctx, commits)

	type job struct {
		commit *tracedCommit
		edits  []*activity.Edit
	}
	var jobs []job
	var files []git.FileInCommit
	for _, commit := range commits {
		commit.added = map[string][]attribution.Line{}
		commit.removed = map[string][]attribution.Line{}
		commit.lastEdits = map[string]map[string]*activity.Edit{}

		for _, file := range commit.diff.Files {
			if edits := index.Of(file, commit.mayHave); len(edits) > 0 {
				commit.noteLastEdits(file.Path, edits)
				if len(file.Added)+len(file.Removed) > 0 {
					jobs = append(jobs, job{commit, edits})
					files = append(files, git.FileInCommit{Commit: commit.Commit, FileDiff: file})
				}
			}
		}
	}

	results := make([]attribution.Result, len(jobs))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	err := t.history.ReadContents(ctx, files, func(i int, file git.FileDiff) {
		workers.Go(func() error {
			results[i] = attribution.Trace(file, jobs[i].edits)
			return nil
		})
	})
	if err := cmp.Or(err, workers.Wait()); err != nil {
		return err
	}

	for i, result := range results {
		groupByRoot(jobs[i].commit.added, result.Added)
		groupByRoot(jobs[i].commit.removed, result.Removed)
	}
	return nil
}

// indexOf indexes the edits of a pool, and of the trees that the commits are linked to.
func indexOf(commits []*tracedCommit, pool pool) *attribution.Index {
	sessions := slices.Clone(pool.sessions)
	for _, commit := range commits {
		for _, link := range commit.links {
			sessions = append(sessions, link.activity...)
		}
	}

	var edits []*activity.Edit
	isIndexed := map[string]bool{}
	for _, session := range sessions {
		for i := 0; i < len(session.Edits) && !isIndexed[session.ID]; i++ {
			edits = append(edits, &session.Edits[i])
		}
		isIndexed[session.ID] = true
	}
	return attribution.NewIndex(edits)
}

// mayHave reports whether an edit was made at a time, and in a place, from which it can have gone into the commit.
func (c *tracedCommit) mayHave(edit *activity.Edit) bool {
	rootID := edit.Session.RootID
	if link := c.linkTo(rootID); link != nil && link.Status == Resolved {
		return !edit.Place.Foreign && edit.StandsAt(link.end)
	}

	isOurs := edit.Place.Here || slices.Contains(c.published, rootID)
	return c.isSearched && isOurs && edit.Time >= c.earliestEdit().UnixMilli() && edit.StandsAt(c.written())
}

func (c *tracedCommit) noteLastEdits(file string, edits []*activity.Edit) {
	for _, edit := range edits {
		rootID := edit.Session.RootID
		if c.lastEdits[rootID] == nil {
			c.lastEdits[rootID] = map[string]*activity.Edit{}
		}

		// An edit by a pattern may not have reached this file.
		if !edit.Place.IsPattern() {
			c.lastEdits[rootID][file] = edit
		}
	}
}

func groupByRoot(groups map[string][]attribution.Line, lines []attribution.Line) {
	for _, line := range lines {
		rootID := line.Edit.Session.RootID
		groups[rootID] = append(groups[rootID], line)
	}
}

// linkByEdits links the trees that wrote enough of the commit, the one with most lines first.
func (c *tracedCommit) linkByEdits() {
	byLines := func(a, b string) int { return cmp.Or(len(c.added[b])-len(c.added[a]), cmp.Compare(a, b)) }

	for _, rootID := range slices.SortedFunc(maps.Keys(c.added), byLines) {
		lines := c.added[rootID]
		switch {
		case c.linkTo(rootID) != nil:
		case attribution.Proves(lines, c.diff.Added(), c.firstWritten()):
			c.links = append(c.links, &tracedLink{Link: Link{ID: rootID, Agent: lines[0].Edit.Session.Agent, Basis: Edits}})
		default:
			delete(c.added, rootID)
		}
	}
}
