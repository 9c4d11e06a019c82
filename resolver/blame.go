package resolver

import (
	"context"
	"slices"

	"provenance/internal/git"
)

// FileLines names lines of a file.
type FileLines struct {
	// File is absolute, or relative to the resolver's directory.
	File string
	// First and Last count from 1. Zero stands for the start, or the end, of the file.
	First, Last int
	// Revision is the whole id of the commit whose version is meant. Empty means the worktree's.
	Revision string
}

// Blame says where each line of a file came from.
type Blame struct {
	// File is the path from the top of the repository.
	File  string       `json:"file"`
	Lines []BlamedLine `json:"lines"`
	// Commits are those of the Lines, with the sessions that wrote lines of this file or that they name.
	Commits []Commit `json:"commits"`
}

// BlamedLine is a line with its commit and, where one is found, its edit.
type BlamedLine struct {
	Line int    `json:"line"`
	Text string `json:"text"`
	// SHA is empty for a line that is not committed yet.
	SHA       string `json:"sha"`
	SessionID string `json:"sessionID,omitempty"`
	Seq       int64  `json:"seq,omitempty"`
	RootID    string `json:"rootID,omitempty"`
	Model     string `json:"model,omitempty"`
}

// Blame traces each line to its commit, and on to the edit that wrote it. It follows renames,
// and looks through commits that changed only white space.
func (r *Resolver) Blame(ctx context.Context, lines FileLines) (Blame, error) {
	t := r.newTracing(ctx)
	t.searchesAll = true
	defer t.history.Close()

	file, sources, err := t.history.Blame(ctx, git.BlameTarget(lines))
	if err != nil {
		return Blame{}, err
	}

	var ids, paths []string
	for _, source := range sources {
		ids = append(ids, source.Commit)
		paths = append(paths, source.Path, source.PreviousPath)
	}
	selected, err := t.history.Commits(ctx, distinct(ids))
	if err != nil {
		return Blame{}, err
	}
	slices.SortStableFunc(selected, func(a, b git.Commit) int { return b.CommitTime.Compare(a.CommitTime) })

	commits, err := t.traceFiles(ctx, selected, distinct(paths))
	if err != nil {
		return Blame{}, err
	}
	return newBlame(file, sources, commits), nil
}

// distinct sorts names, and drops repeats and the empty one.
func distinct(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// traceFiles reads as little of the commits as it takes to trace the lines of some files.
func (t *tracing) traceFiles(ctx context.Context, selected []git.Commit, paths []string) ([]*tracedCommit, error) {
	commits := t.withMentions(selected)
	t.paths = paths
	if err := t.trace(ctx, commits); err != nil {
		return nil, err
	}

	// A few lines prove nothing by themselves. What else their session wrote of the commit decides.
	var doubtful []*tracedCommit
	for i, commit := range commits {
		if commit.isInDoubt {
			commits[i] = t.withMentions(selected[i : i+1])[0]
			doubtful = append(doubtful, commits[i])
		}
	}
	t.paths = nil
	return commits, t.trace(ctx, doubtful)
}

func newBlame(file string, sources []git.LineSource, commits []*tracedCommit) Blame {
	blame := Blame{File: file, Lines: []BlamedLine{}, Commits: []Commit{}}

	type place struct {
		commit, path string
		line         int
	}
	writers := map[place]TracedLine{}
	for _, traced := range commits {
		commit := traced.brief()
		for _, change := range commit.Changes {
			for _, line := range change.Traced {
				writers[place{commit.SHA, change.Path, line.Number}] = line
			}
		}
		blame.Commits = append(blame.Commits, withoutCounts(commit))
	}

	for _, source := range sources {
		writer := writers[place{source.Commit, source.Path, source.Line}]
		blame.Lines = append(blame.Lines, BlamedLine{
			Line: source.Number, Text: source.Text, SHA: source.Commit,
			SessionID: writer.SessionID, Seq: writer.Seq, RootID: writer.RootID, Model: writer.Model,
		})
	}
	return blame
}

// withoutCounts drops the numbers that would be wrong for a commit of which only a part was read.
func withoutCounts(commit Commit) Commit {
	commit.Added = 0
	commit.Changes = nil
	for i := range commit.Sessions {
		commit.Sessions[i].Lines = 0
	}
	return commit
}
