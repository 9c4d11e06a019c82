package resolver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/transcript"
)

// Selection says which commits [Resolver.Log] reports on.
type Selection struct {
	// Revision is a range, or a commit that stands for its whole history. Empty means HEAD.
	Revision string
	// Commits, if there are any, take the place of Revision. They are whole ids.
	Commits []string
	// Session keeps only the commits that are linked to its tree. Without a Revision, every branch is searched.
	Session string
	// Limit, if above zero, keeps only so many of the newest commits.
	Limit int
	// CountsLines asks for the Changes of every commit, and not only of those with a session.
	CountsLines bool
}

// commitsAtOnce bounds the diffs that are held in memory.
const commitsAtOnce = 2000

// Log lists commits, newest first, each with every session that made it or wrote its lines.
// A link has its tree and its count of lines, but not the rest of what [Resolver.Resolve] says.
func (r *Resolver) Log(ctx context.Context, selection Selection) (Report, error) {
	t := r.newTracing(ctx)
	t.searchesAll = true
	defer t.history.Close()

	var tree Tree
	if selection.Session != "" {
		var err error
		if _, tree, err = r.Find(ctx, selection.Session); err != nil {
			return Report{}, err
		}
	}
	selected, err := t.selectHistory(ctx, selection, tree)
	if err != nil {
		return Report{}, err
	}

	report := Report{Commits: []Commit{}}
	for batch := range slices.Chunk(selected, commitsAtOnce) {
		commits := t.withMentions(batch)
		if selection.CountsLines {
			t.readDiffs(ctx, commits)
		}
		if err := t.trace(ctx, commits); err != nil {
			return Report{}, err
		}

		for _, commit := range commits {
			if selection.Session == "" || commit.linkTo(tree.Root.ID) != nil {
				report.Commits = append(report.Commits, commit.brief())
			} else if commit.failure != nil {
				t.warn(ctx, commit.failure, "%.7s may be one of the session's", commit.SHA)
			}
		}
	}

	if selection.Limit > 0 {
		report.Commits = report.Commits[:min(len(report.Commits), selection.Limit)]
	}
	return report, nil
}

// selectHistory takes the tree that the commits must be linked to, which may be zero.
func (t *tracing) selectHistory(ctx context.Context, selection Selection, tree Tree) ([]git.Commit, error) {
	if len(selection.Commits) > 0 {
		return t.history.Commits(ctx, selection.Commits)
	}

	commits, err := t.history.Select(ctx, cmp.Or(selection.Revision, "HEAD"))
	if err != nil {
		return nil, err
	}

	if isRange := len(commits) != 1 || strings.Contains(selection.Revision, ".."); !isRange {
		arguments := []string{commits[0].SHA}
		if selection.Session != "" && selection.Revision == "" {
			arguments = append(arguments, "--branches", "--remotes")
		}
		if selection.Session == "" && selection.Limit > 0 {
			arguments = append(arguments, fmt.Sprint("--max-count=", selection.Limit))
		}
		if commits, err = t.history.List(ctx, arguments...); err != nil {
			return nil, err
		}
	}

	if selection.Session != "" {
		return slices.DeleteFunc(commits, func(commit git.Commit) bool { return !mayBeOf(tree, commit) }), nil
	}
	if selection.Limit > 0 {
		commits = commits[:min(len(commits), selection.Limit)]
	}
	return commits, nil
}

// mayBeOf spares the search for one tree's commits those that were made before it began.
func mayBeOf(tree Tree, commit git.Commit) bool {
	began := time.UnixMilli(tree.Root.Time.Created).Add(-editsLast)
	isLater := commit.CommitTime.After(began) || commit.AuthorTime.After(began)
	return isLater || strings.Contains(commit.Message, tree.Root.ID)
}

// brief is the commit as [Resolver.Log] gives it.
func (c *tracedCommit) brief() Commit {
	for _, link := range c.resolvedLinks() {
		link.Lines = len(c.added[link.Root.ID])
		link.UsageByModel = map[string]transcript.Usage{}
		for _, session := range link.activity {
			session.AddUsageByModel(link.UsageByModel, link.lastSecond(c))
		}
	}

	commit := c.report()
	commit.Changes = c.changes()
	return commit
}

func (c *tracedCommit) changes() []FileChange {
	if c.diff == nil {
		return nil
	}

	byFile := map[string][]TracedLine{}
	for _, link := range c.resolvedLinks() {
		for _, line := range c.added[link.Root.ID] {
			byFile[line.File] = append(byFile[line.File], TracedLine{
				Number: line.Number,
				Step:   stepOf(line.Edit.Step),
				RootID: link.Root.ID,
				Model:  modelOf(link.activity, line.Edit),
			})
		}
	}

	var changes []FileChange
	for _, file := range c.diff.Files {
		changes = append(changes, FileChange{Path: file.Path, Added: len(file.Added), Traced: byFile[file.Path]})
	}
	return changes
}

func modelOf(tree activity.Tree, edit *activity.Edit) string {
	if session := tree.Find(edit.Session.ID); session != nil {
		return session.TurnAt(edit.Time / 1000).Model
	}
	return ""
}
