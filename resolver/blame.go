package resolver

import (
	"context"
	"slices"

	"provenance/internal/git"
	"provenance/internal/trace/attribution"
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
	// Commits are those of the Lines, as [Resolver.Log] gives them.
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
	defer t.close()

	file, sources, err := t.history.Blame(ctx, git.BlameTarget(lines))
	if err != nil {
		return Blame{}, err
	}

	var ids []string
	for _, source := range sources {
		ids = append(ids, source.Commit)
	}
	selected, err := t.history.Commits(ctx, distinct(ids))
	if err != nil {
		return Blame{}, err
	}
	slices.SortStableFunc(selected, func(a, b git.Commit) int { return b.CommitTime.Compare(a.CommitTime) })

	commits := t.withMentions(selected)
	if err := t.trace(ctx, commits, false); err != nil {
		return Blame{}, err
	}
	return newBlame(file, sources, commits), nil
}

// distinct sorts names, and drops repeats and the empty one.
func distinct(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

func newBlame(file string, sources []git.LineSource, commits []*tracedCommit) Blame {
	blame := Blame{File: file, Lines: []BlamedLine{}, Commits: []Commit{}}
	attributions := map[string]*attribution.Attribution{}
	for _, commit := range commits {
		attributions[commit.SHA] = commit.attribution
		blame.Commits = append(blame.Commits, commit.report())
	}

	for _, source := range sources {
		line := BlamedLine{Line: source.Number, Text: source.Text, SHA: source.Commit}
		if edit := attributions[source.Commit].AddedBy(source.Path, source.Line); edit != nil {
			line.SessionID, line.Seq, line.RootID, line.Model = edit.SessionID, edit.Seq, edit.RootID, edit.Model
		}
		blame.Lines = append(blame.Lines, line)
	}
	return blame
}
