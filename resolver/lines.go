package resolver

import (
	"cmp"
	"context"
	"maps"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/trace/attribution"
	"provenance/transcript"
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

// withLinesToTrace returns the commits that have a session, or may get one.
func withLinesToTrace(commits []*tracedCommit) []*tracedCommit {
	return slices.DeleteFunc(slices.Clone(commits), func(commit *tracedCommit) bool {
		return len(commit.resolvedLinks()) == 0 && len(commit.published) == 0 && commit.diff == nil
	})
}

// traceLines replays, for each file of the commits, the edits that may have gone into it. Their diffs have been read.
func (t *tracing) traceLines(ctx context.Context, commits []*tracedCommit, pool pool) error {
	index := indexOf(commits, pool)
	commits = withLinesToTrace(commits)

	var jobs []fileJob
	var files []git.FileInCommit
	for _, commit := range commits {
		for _, job := range commit.planFiles(index) {
			jobs = append(jobs, job)
			files = append(files, git.FileInCommit{Commit: commit.Commit, FileDiff: job.file})
		}
	}

	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	err := t.history.ReadContents(ctx, files, func(i int, file git.FileDiff) {
		workers.Go(func() error {
			job := &jobs[i]
			job.result = attribution.Trace(file, job.edits)
			job.amended = attribution.Amended(file, job.later, job.result.Added)
			return nil
		})
	})
	if err := cmp.Or(err, workers.Wait()); err != nil {
		return err
	}

	for _, job := range jobs {
		groupByRoot(job.commit.added, job.result.Added)
		groupByRoot(job.commit.removed, job.result.Removed)
		groupByRoot(job.commit.added, job.amended)
		groupByRoot(job.commit.amended, job.amended)
	}
	return nil
}

// fileJob is the replay of one file of a commit.
type fileJob struct {
	commit *tracedCommit
	file   git.FileDiff
	// edits were made before the commit. later ones can have gone into it only by an amend.
	edits, later []*activity.Edit

	result  attribution.Result
	amended []attribution.Line
}

// planFiles returns a job for each file of the commit that has edits.
func (c *tracedCommit) planFiles(index *attribution.Index) []fileJob {
	c.added = map[string][]attribution.Line{}
	c.removed = map[string][]attribution.Line{}
	c.amended = map[string][]attribution.Line{}
	c.lastEdits = map[string]map[string]*activity.Edit{}

	jobs := make([]fileJob, len(c.diff.Files))
	for i, file := range c.diff.Files {
		jobs[i] = fileJob{commit: c, file: file, edits: index.Of(file, c.mayHave)}
		c.noteLastEdits(file.Path, jobs[i].edits)
	}

	if mayBeAmended := c.CommitTime.After(c.AuthorTime) && c.CommitterEmail == c.AuthorEmail; mayBeAmended {
		for i := range jobs {
			jobs[i].later = index.Of(jobs[i].file, c.mayHaveByAmend)
		}
	}

	return slices.DeleteFunc(jobs, func(job fileJob) bool {
		return len(job.edits)+len(job.later) == 0 || len(job.file.Added)+len(job.file.Removed) == 0
	})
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

	return c.isOpenTo(edit) && edit.Time >= c.earliestEdit().UnixMilli() && edit.StandsAt(c.written())
}

// isOpenTo reports whether an edit of a session that the commit does not name was made in its repository.
func (c *tracedCommit) isOpenTo(edit *activity.Edit) bool {
	return c.isSearched && (edit.Place.Here || slices.Contains(c.published, edit.Session.RootID))
}

// mayHaveByAmend reports whether an edit was made between the first version of the commit and this one.
func (c *tracedCommit) mayHaveByAmend(edit *activity.Edit) bool {
	rootID := edit.Session.RootID
	isOurs := c.isOpenTo(edit) || (c.linkTo(rootID) != nil && !edit.Place.Foreign)
	isBetween := edit.Time > c.written().Time && edit.StandsAt(c.committed()) && !c.mayHave(edit)

	// A file that is written whole may have had all those lines before, unless its tree has been at work on the commit.
	showsWhatIsNew := edit.Op == transcript.Replace || c.lastEdits[rootID] != nil
	return isOurs && isBetween && showsWhatIsNew
}

func (c *tracedCommit) noteLastEdits(file string, edits []*activity.Edit) {
	for _, edit := range edits {
		rootID := edit.Session.RootID
		if c.lastEdits[rootID] == nil {
			c.lastEdits[rootID] = map[string]*activity.Edit{}
		}

		// An edit by a pattern may not have reached this file.
		if last := c.lastEdits[rootID][file]; !edit.Place.IsPattern() && (last == nil || last.Compare(edit.Step) <= 0) {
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
// isWhole is false if only some of its files were read.
func (c *tracedCommit) linkByEdits(isWhole bool) {
	size := math.MaxInt
	if isWhole && c.diff != nil {
		size = c.diff.Added()
	}
	byLines := func(a, b string) int { return cmp.Or(len(c.added[b])-len(c.added[a]), cmp.Compare(a, b)) }

	for _, rootID := range slices.SortedFunc(maps.Keys(c.added), byLines) {
		lines := c.added[rootID]
		switch {
		case c.linkTo(rootID) != nil:
		case attribution.Proves(lines, size, c.firstWritten()):
			link := Link{ID: rootID, Agent: lines[0].Edit.Session.Agent, Basis: Edits}
			c.links = append(c.links, &tracedLink{Link: link})
		default:
			c.isInDoubt = true
			delete(c.added, rootID)
		}
	}
}
