package resolver

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"provenance/internal/git"
	"provenance/internal/trace/attribution"
	"provenance/internal/trace/identity"
)

// Change says what [Resolver.Diff] compares.
type Change struct {
	// Revision is a commit or a range. Without one, it is the index if Staged is set, and otherwise all uncommitted work.
	Revision string
	Staged   bool
	// Paths, if there are any, keep the files that they name or hold. They are relative to the resolver's directory.
	Paths []string
	// Session keeps the lines of one session, or for a root, of its whole tree.
	Session string
	// Blame asks who had written the removed lines.
	Blame bool
}

// Diff is a change, line by line, with the requests behind it.
type Diff struct {
	Files []DiffFile `json:"files"`
	// Requests are oldest first.
	Requests []Cause `json:"requests"`
	// Commits are those of the change, newest first, as [Resolver.Log] gives them. Uncommitted work is one with no SHA.
	Commits []Commit `json:"commits"`
}

// DiffFile is a changed file. Its Lines are the changed ones, with three around each.
type DiffFile struct {
	File   string     `json:"file"`
	From   string     `json:"from,omitempty"`
	Binary bool       `json:"binary,omitempty"`
	Lines  []DiffLine `json:"lines"`
	Whole  WholeFile  `json:"-"`
}

// Side says what a change did to a line.
type Side string

// The sides.
const (
	Added   Side = "added"
	Removed Side = "removed"
	Context Side = "context"
)

// DiffLine is a line of a diff with the edit that added or removed it, where that is known.
type DiffLine struct {
	Side Side `json:"side"`
	// Line counts in the new version of the file, or for a removed line, in the old one.
	Line      int    `json:"line"`
	Text      string `json:"text"`
	SessionID string `json:"sessionID,omitempty"`
	Seq       int64  `json:"seq,omitempty"`
	RootID    string `json:"rootID,omitempty"`
	// Origin is where a removed line had come from.
	Origin *LineOrigin `json:"origin,omitempty"`

	// Old and New count the lines of each version up to and including this one.
	Old int `json:"-"`
	New int `json:"-"`
	// Request is the place of its request in the diff's, counted from 1, or zero.
	Request int `json:"-"`
}

// LineOrigin is the commit that wrote a line and, where it is known, the step.
type LineOrigin struct {
	SHA       string `json:"sha"`
	SessionID string `json:"sessionID,omitempty"`
	Seq       int64  `json:"seq,omitempty"`
}

// contextLines is how many unchanged lines a diff has around a changed one.
const contextLines = 3

// tracedDiff is a change with the edit behind each line.
type tracedDiff struct {
	// base is the commit that it starts from, and empty if there is none.
	base    string
	commits []*tracedCommit
	files   []tracedFile
	// session is the whole id of the one that was asked for.
	session string
}

type tracedFile struct {
	git.FileDiff
	// lines are all those of both versions, each with its line break.
	lines []tracedLine
}

type tracedLine struct {
	side     Side
	old, new int
	text     string
	commit   *tracedCommit
	edit     *attribution.Edit
}

// isOf reports whether a session, or one below it if that is a root, changed the line.
func (l tracedLine) isOf(session string) bool {
	return l.edit != nil && (l.edit.SessionID == session || l.edit.RootID == session)
}

// Diff returns a change with the request, and the edit, behind each line.
func (r *Resolver) Diff(ctx context.Context, change Change) (Diff, error) {
	t := r.newTracing(ctx)
	defer t.close()

	traced, err := t.traceDiff(ctx, change)
	if err != nil {
		return Diff{}, err
	}

	diff := Diff{Files: []DiffFile{}, Commits: []Commit{}}
	causes := t.newCauses()
	var keys []causeKey
	for _, file := range traced.files {
		isShown := func(l tracedLine) bool { return l.side != Context && (traced.session == "" || l.isOf(traced.session)) }
		shown := DiffFile{File: file.Path, From: file.From, Binary: file.IsBinary, Lines: []DiffLine{}}
		shown.Whole = WholeFile{[]string{file.Before, file.After}}

		for _, line := range slices.Concat(Windows(file.lines, isShown)...) {
			var key causeKey
			if isShown(line) {
				key = causes.add(ctx, line.commit, line.edit, line.text)
			}
			shown.Lines, keys = append(shown.Lines, line.report()), append(keys, key)
		}
		if traced.session == "" || len(shown.Lines) > 0 {
			diff.Files = append(diff.Files, shown)
		}
	}

	var order []causeKey
	diff.Requests, order = causes.list(ctx, math.MaxInt)
	for _, file := range diff.Files {
		for i := range file.Lines {
			file.Lines[i].Request, keys = slices.Index(order, keys[0])+1, keys[1:]
		}
	}
	for _, commit := range traced.commits {
		diff.Commits = append(diff.Commits, commit.report())
	}

	if change.Blame && traced.base != "" {
		err = t.blameRemoved(ctx, traced.base, diff.Files)
	}
	return diff, cmp.Or(err, ctx.Err())
}

func (l tracedLine) report() DiffLine {
	text := strings.TrimSuffix(strings.TrimSuffix(l.text, "\n"), "\r")
	line := DiffLine{Side: l.side, Line: l.new, Text: text, Old: l.old, New: l.new}
	if l.side == Removed {
		line.Line = l.old
	}
	if l.edit != nil {
		line.SessionID, line.Seq, line.RootID = l.edit.SessionID, l.edit.Seq, l.edit.RootID
	}
	return line
}

// Windows returns the stretches of some lines that hold the chosen ones, with a few lines around each.
func Windows[Line any](lines []Line, isChosen func(Line) bool) (windows [][]Line) {
	start, end := 0, -1
	for i, line := range lines {
		if !isChosen(line) {
			continue
		}
		if end < 0 || i-contextLines > end {
			start, windows = max(0, i-contextLines), append(windows, nil)
		}
		end = min(i+contextLines+1, len(lines))
		windows[len(windows)-1] = lines[start:end]
	}
	return windows
}

func (t *tracing) traceDiff(ctx context.Context, change Change) (traced tracedDiff, err error) {
	if change.Session != "" {
		session, _, err := t.Find(ctx, change.Session)
		if err != nil {
			return traced, err
		}
		traced.session = session.ID
	}

	diff, err := t.readChange(ctx, change, &traced)
	if err != nil || diff == nil {
		return traced, err
	}
	if len(diff.Commit.Parents) > 0 {
		traced.base = diff.Commit.Parents[0]
	}

	var files []*git.FileDiff
	isWanted := t.pathFilter(change.Paths)
	for i, file := range diff.Files {
		if isWanted(file.Path) || isWanted(file.From) {
			files = append(files, &diff.Files[i])
		}
	}
	if err := t.history.ReadContents(ctx, files); err != nil {
		return traced, err
	}

	for _, file := range files {
		traced.files = append(traced.files, tracedFile{*file, linesOfBoth(*file)})
	}
	if len(traced.commits) > 1 {
		return traced, t.attributeRange(ctx, diff, traced)
	}

	for _, file := range traced.files {
		file.attributeTo(traced.commits[0])
	}
	return traced, nil
}

// readChange traces the commits of a change, and returns its diff. That is nil for an empty range.
func (t *tracing) readChange(ctx context.Context, change Change, traced *tracedDiff) (*git.Diff, error) {
	if change.Revision == "" {
		uncommitted, err := t.traceUncommitted(ctx, change.Staged)
		if err != nil {
			return nil, err
		}
		traced.commits = []*tracedCommit{uncommitted}
		return uncommitted.uncommitted, uncommitted.unread
	}

	// As for a pull request, A...B means what B has brought since they parted.
	selected, err := t.history.Select(ctx, strings.Replace(change.Revision, "...", "..", 1))
	if err != nil || len(selected) == 0 {
		return nil, err
	}
	tip := selected[0]
	base, _, isRange := strings.Cut(change.Revision, "..")

	if !isRange && len(tip.Parents) > 1 {
		if selected, err = t.history.Between(ctx, tip.Parents[:1], []string{tip.SHA}); err != nil {
			return nil, err
		}
	}
	traced.commits = t.withMentions(selected)
	if err := t.trace(ctx, traced.commits, true); err != nil {
		return nil, err
	}

	compared := git.Commit{SHA: tip.SHA, Parents: tip.Parents[:min(len(tip.Parents), 1)]}
	if isRange {
		if base, err = t.history.Line(ctx, "merge-base", "--end-of-options", cmp.Or(base, "HEAD"), tip.SHA); err != nil {
			return nil, fmt.Errorf("find where %.80q starts: %w", change.Revision, err)
		}
		compared.Parents = []string{base}
	}
	if err := t.history.FetchParents(ctx, []git.Commit{compared})[tip.SHA]; err != nil {
		return nil, err
	}
	diff := t.history.Diffs(ctx, []git.Commit{compared})[tip.SHA]
	return diff, diff.Err
}

// pathFilter returns a test for the repository's files that some paths name, hold or match.
func (t *tracing) pathFilter(paths []string) func(file string) bool {
	var wanted []string
	for _, name := range paths {
		if !filepath.IsAbs(name) {
			name, _ = filepath.Abs(filepath.Join(t.Dir, name)) // without a current directory, git has failed already
		}
		wanted = append(wanted, t.repository.Resolve(filepath.ToSlash(name))...)
	}

	return func(file string) bool {
		return len(paths) == 0 || file != "" && slices.ContainsFunc(wanted, func(name string) bool {
			whole := t.attributor.Worktree() + "/" + file
			matches, _ := path.Match(name, whole) // a malformed pattern matches nothing
			return matches || identity.Contains(name, whole)
		})
	}
}
