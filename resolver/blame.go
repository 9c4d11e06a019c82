package resolver

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"provenance/internal/git"
)

// FileLines names lines of a file.
type FileLines struct {
	// File is absolute, or relative to the resolver's directory.
	File string
	// First and Last count from 1. Zero stands for the start, or the end, of the file.
	First, Last int
	// Find, if set, gives First and Last from the file's lines.
	Find func(lines []string) (first, last int, err error)
	// Revision is the commit whose version is meant. Empty means the worktree's.
	Revision string
	// EveryRequest asks for the request behind each line, without its reasons, in place of the few that shaped a part.
	EveryRequest bool
}

// Blame says where each line of a file came from.
type Blame struct {
	// File is the path from the top of the repository.
	File  string       `json:"file"`
	Lines []BlamedLine `json:"lines"`
	// Commits are those of the Lines, as [Resolver.Log] gives them. Work that is not committed comes first, with no SHA.
	Commits []Commit `json:"commits"`
	// Requests are the few that shaped a part of the file, oldest first. A whole file has none.
	Requests []Cause `json:"requests,omitempty"`
	// Whole is set for a part of the file.
	Whole WholeFile `json:"-"`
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

	// Request is the place of its request in the blame's, counted from 1, or zero.
	Request int `json:"-"`
	// Path and LineThen are where it stood in its commit.
	Path     string `json:"-"`
	LineThen int    `json:"-"`
}

// shapingRequests is how many requests are told for a part of a file.
const shapingRequests = 4

// Blame traces each line to its commit, and on to the edit that wrote it. It follows renames
// and moved code, and looks through commits that changed only white space.
func (r *Resolver) Blame(ctx context.Context, lines FileLines) (Blame, error) {
	t := r.newTracing(ctx)
	defer t.close()

	file, whole, sources, err := t.sourcesOf(ctx, lines)
	if err != nil {
		return Blame{}, err
	}
	commits, err := t.traceSources(ctx, sources)
	if err != nil {
		return Blame{}, err
	}

	blame := Blame{File: file, Lines: []BlamedLine{}, Commits: []Commit{}}
	byID := map[string]*tracedCommit{}
	for _, commit := range commits {
		byID[commit.SHA] = commit
		if commit.SHA != "" || len(commit.links) > 0 {
			blame.Commits = append(blame.Commits, commit.report())
		}
	}

	isPart := lines.First > 1 || lines.Last > 0 || lines.Find != nil
	if isPart {
		blame.Whole = whole
	}

	causes := t.newCauses()
	keys := make([]causeKey, len(sources))
	for i, source := range sources {
		line := BlamedLine{Line: source.Number, Text: source.Text, SHA: source.Commit, Path: source.Path, LineThen: source.Line}
		edit := byID[source.Commit].attribution.AddedBy(source.Path, source.Line)
		if edit != nil {
			line.SessionID, line.Seq, line.RootID, line.Model = edit.SessionID, edit.Seq, edit.RootID, edit.Model
		}
		if isPart || lines.EveryRequest {
			keys[i] = causes.add(ctx, byID[source.Commit], edit, source.Text)
		}
		blame.Lines = append(blame.Lines, line)
	}

	most := shapingRequests
	if lines.EveryRequest {
		most, causes.omitsReasons = math.MaxInt, true
	}
	var order []causeKey
	blame.Requests, order = causes.list(ctx, most)
	for i, key := range keys {
		blame.Lines[i].Request = slices.Index(order, key) + 1
	}
	return blame, ctx.Err()
}

// Source is a line with the change that wrote it.
type Source struct {
	// File is the path from the top of the repository.
	File string
	git.LineSource
	// Change is described as by [Resolver.Resolve].
	Change Commit
	Whole  WholeFile
}

// SourceOf is [Resolver.Blame] for the first of some lines, with all that is known of its commit.
func (r *Resolver) SourceOf(ctx context.Context, lines FileLines) (Source, error) {
	t := r.newTracing(ctx)
	defer t.close()

	file, whole, sources, err := t.sourcesOf(ctx, lines)
	if err != nil {
		return Source{}, err
	}
	commits, err := t.traceSources(ctx, sources[:1])
	if err != nil {
		return Source{}, err
	}
	report, err := t.describeAll(ctx, commits, false)
	if err != nil {
		return Source{}, err
	}
	return Source{file, sources[0], report.Commits[0], whole}, nil
}

// sourcesOf always blames the whole file, since git finds moved code only by the lines around it.
func (t *tracing) sourcesOf(ctx context.Context, lines FileLines) (file string, whole WholeFile, sources []git.LineSource, err error) {
	if file, sources, err = t.history.Blame(ctx, lines.File, lines.Revision); err != nil {
		return "", whole, nil, err
	}

	texts := make([]string, len(sources))
	for i, source := range sources {
		texts[i] = source.Text
	}
	content := strings.Join(texts, "\n")
	if strings.Contains(content, "\x00") {
		return "", whole, nil, fmt.Errorf("%w: %s is a binary file", git.ErrNoLines, file)
	}

	if lines.Find != nil {
		if lines.First, lines.Last, err = lines.Find(texts); err != nil {
			return "", whole, nil, err
		}
	}
	if lines.First > len(sources) && (lines.First > 1 || lines.Last > 0) {
		return "", whole, nil, fmt.Errorf("%w: file %s has only %d lines", git.ErrNoLines, file, len(sources))
	}
	if lines.Last > 0 {
		sources = sources[:min(lines.Last, len(sources))]
	}
	return file, WholeFile{[]string{content}}, sources[max(lines.First, 1)-1:], nil
}

// traceSources returns the changes that some lines come from, newest first.
func (t *tracing) traceSources(ctx context.Context, sources []git.LineSource) ([]*tracedCommit, error) {
	var ids []string
	for _, source := range sources {
		ids = append(ids, source.Commit)
	}
	isUncommitted := slices.Contains(ids, "")

	selected, err := t.history.Commits(ctx, distinct(ids))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(selected, func(a, b git.Commit) int { return b.CommitTime.Compare(a.CommitTime) })
	commits := t.withMentions(selected)
	if err := t.trace(ctx, commits, false); err != nil || !isUncommitted {
		return commits, err
	}

	change, err := t.traceUncommitted(ctx, false)
	return slices.Insert(commits, 0, change), err
}

// distinct sorts names, and drops repeats and the empty one.
func distinct(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
