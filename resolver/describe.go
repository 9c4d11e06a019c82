package resolver

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"provenance/internal/base/parallel"
	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/trace/attribution"
	"provenance/sessionstore"
)

// describeAll reports on traced commits in full. Unless readsAll is set, a commit without a session keeps its diff unread.
func (t *tracing) describeAll(ctx context.Context, commits []*tracedCommit, readsAll bool) (Report, error) {
	report := Report{Commits: []Commit{}}
	for batch := range slices.Chunk(commits, diffsAtOnce) {
		// Git works out the diffs while the transcripts are read.
		var diffs map[string]*git.Diff
		var reading sync.WaitGroup
		reading.Go(func() { diffs = t.diffsOf(ctx, batch, readsAll) })
		err := t.describe(ctx, batch)
		reading.Wait()
		if err != nil {
			return Report{}, err
		}

		for _, commit := range batch {
			reported := commit.report()
			reported.describeTests(diffs[commit.SHA])
			report.Commits = append(report.Commits, reported)
		}
	}
	return report, ctx.Err()
}

// diffsAtOnce bounds the diffs that are held in memory.
const diffsAtOnce = 200

func (t *tracing) diffsOf(ctx context.Context, commits []*tracedCommit, readsAll bool) map[string]*git.Diff {
	var wanted []git.Commit
	for _, commit := range commits {
		if commit.uncommitted != nil {
			return map[string]*git.Diff{"": commit.uncommitted}
		}
		if commit.attribution != nil || (readsAll && commit.unread == nil) {
			wanted = append(wanted, commit.Commit)
		}
	}

	t.history.FetchParents(ctx, wanted) // a diff without its parent fails, and says why
	return t.history.Diffs(ctx, wanted)
}

// describe fills in what the trees of resolved links say about their commits.
func (t *tracing) describe(ctx context.Context, commits []*tracedCommit) error {
	if err := t.readActivity(ctx, commits); err != nil {
		return err
	}

	return parallel.Each(ctx, commits, func(_ int, commit *tracedCommit) error {
		for _, l := range commit.resolvedLinks() {
			l.describeShape()
			l.describeWork(commit)
			l.describeRequests(ctx, t, commit)
			l.describeSquashed(commit)
			if l.endsEarly {
				l.Warnings = append(l.Warnings, "its archived copy ends before the commit, so what it last ran is not known")
			} else {
				l.describeChecks(commit)
			}
		}
		return nil
	})
}

// readActivity gives each resolved link all that its tree did.
func (t *tracing) readActivity(ctx context.Context, commits []*tracedCommit) error {
	var links []*tracedLink
	for _, commit := range commits {
		links = append(links, commit.resolvedLinks()...)
	}

	return parallel.Each(ctx, links, func(_ int, link *tracedLink) error {
		t.readActivityOf(ctx, link)
		return nil
	})
}

func (t *tracing) readActivityOf(ctx context.Context, link *tracedLink) {
	for _, outline := range link.outlines {
		link.activity = append(link.activity, t.reader.Session(ctx, t.StoreOf(link.Tree), outline.Session))
	}
}

// editOf returns the edit that the commit's attribution has at an index, or nil. Its links have been read.
func (c *tracedCommit) editOf(index int) *activity.Edit {
	ref := c.attribution.Edits[index]
	if link := c.linkTo(ref.RootID); link != nil {
		return link.editOf(ref)
	}
	return nil
}

func (l *tracedLink) editOf(ref attribution.Edit) *activity.Edit {
	if session := l.activity.Find(ref.SessionID); session != nil {
		return session.EditAt(ref.Index, ref.Seq)
	}
	return nil
}

func (l *tracedLink) describeShape() {
	parents := map[string]string{}
	l.Children = []sessionstore.Session{}
	for _, outline := range l.outlines {
		parents[outline.ID] = outline.ParentID
		if outline.ParentID == l.Root.ID {
			l.Children = append(l.Children, outline.Session)
		}
	}

	l.Subagents = map[string]int{}
	for _, session := range l.activity {
		if parents[session.ParentID] == l.Root.ID {
			l.Subagents[session.ParentID]++
		}
	}

	// The count of steps ends the climb should a damaged store have a loop of parents.
	id := l.makerID()
	for steps := 0; id != l.Root.ID && steps < len(l.activity); steps++ {
		if parents[id] == l.Root.ID {
			l.MadeBy.ChildID = id
		}
		id = parents[id]
	}
}

// makerID is the session that made the commit, or the root if that is not known.
func (l *Link) makerID() string {
	if l.MadeBy == nil {
		return l.Root.ID
	}
	return l.MadeBy.SessionID
}

// lastSecond is the one up to which a tree's tokens count for a commit.
func (l *tracedLink) lastSecond(commit *tracedCommit) int64 {
	if l.endsLate {
		return l.end.Time / 1000
	}
	if isAmend := l.end.Time/1000 > commit.AuthorTime.Unix(); isAmend {
		return commit.CommitTime.Unix()
	}
	return commit.AuthorTime.Unix()
}

func (l *tracedLink) describeWork(commit *tracedCommit) {
	l.Files = map[string][]string{}
	for _, session := range l.activity {
		l.Warnings = append(l.Warnings, session.Warnings...)
		if files := filesOf(session); len(files) > 0 {
			l.Files[session.ID] = files
		}

		turn := session.TurnAt(l.lastSecond(commit))
		l.Usage = l.Usage.Add(turn.Spent)

		var asked *Prompt
		if last := session.PromptAt(l.end); last != nil {
			asked = &Prompt{stepOf(last.Step), last.Text}
		}
		if session.ID == l.Root.ID {
			l.Prompt = asked
		} else if session.ID == l.makerID() {
			l.Task = asked
		}

		if session.ID == l.makerID() {
			l.Model = turn.Model
			l.Stretch = Stretch{SessionID: session.ID, To: cmp.Or(l.end.Seq, turn.Seq)}
			if asked != nil {
				l.Stretch.From = asked.Seq
			}
		}
	}
}

// filesOf returns the files that a session changed with its edit tools, relative to its directory if they lie there.
func filesOf(session *activity.Session) []string {
	directory := filepath.ToSlash(session.Location.Directory) + "/"

	var files []string
	for _, edit := range session.Edits {
		for _, file := range []string{edit.Path, edit.To} {
			if edit.Command == "" && file != "" {
				files = append(files, strings.TrimPrefix(file, directory))
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func stepOf(step activity.Step) Step {
	return Step{SessionID: step.Session.ID, Name: step.Session.Name, Seq: step.Seq, Time: step.Time}
}
