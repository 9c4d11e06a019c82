package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
)

// ErrNoLines means that a file, or a line of it, cannot be blamed because it is not there.
var ErrNoLines = errors.New("nothing to blame")

// BlameTarget names lines of a file.
type BlameTarget struct {
	// File is absolute, or relative to the current directory.
	File string
	// First and Last count from 1. Zero stands for the start, or the end, of the file.
	First, Last int
	// Revision is the commit whose version is meant. Empty means the worktree's.
	Revision string
}

// LineSource is where a line was written.
type LineSource struct {
	// Number and Text are those in the blamed version.
	Number int
	Text   string
	// Commit is empty for a line that is not committed yet. Path and Line are those in Commit.
	Commit, Path string
	Line         int
	// PreviousPath is the file's name in the parent of Commit, if it was there.
	PreviousPath string

	isBoundary bool
}

// Blame returns a file's path from the top, and the commit behind each of its lines. It follows renames,
// looks through changes of white space, and fetches the history that a shallow clone lacks.
func (h *History) Blame(ctx context.Context, target BlameTarget) (file string, lines []LineSource, err error) {
	if file, err = h.trackedPath(ctx, target.File, target.Revision); err != nil {
		return "", nil, err
	}
	command := []string{"blame", "--porcelain", "--no-root", "--no-progress", "-w"}
	arguments := slices.Concat(command, h.ignoredRevisions(ctx), target.arguments())

	// The commit at a shallow clone's edge seems to have written everything.
	for _, depth := range []int{middleDepth, math.MaxInt32} {
		if lines, err = h.blame(ctx, arguments); err != nil {
			return "", nil, err
		}

		edges, err := h.shallowEdges(ctx, lines)
		if err != nil || len(edges) == 0 {
			return file, lines, err
		}
		if err := h.Deepen(ctx, depth, edges...); err != nil {
			return "", nil, err
		}
	}

	lines, err = h.blame(ctx, arguments)
	return file, lines, err
}

// BlameLine finds the commit behind one line of a commit's file, by its path from the top. Unlike
// [History.Blame], it takes a file that is gone by now, counts a change of white space, and fetches nothing.
func (r Repo) BlameLine(ctx context.Context, commit, file string, line int) (LineSource, error) {
	up, err := r.Line(ctx, "rev-parse", "--show-cdup")
	if err != nil {
		return LineSource{}, err
	}

	target := BlameTarget{File: up + file, First: line, Last: line, Revision: commit}
	lines, err := r.blame(ctx, append([]string{"blame", "--porcelain", "--no-ignore-revs-file"}, target.arguments()...))
	if err != nil || len(lines) == 0 {
		return LineSource{}, cmp.Or(err, ErrNoLines)
	}
	return lines[0], nil
}

func (t BlameTarget) arguments() (arguments []string) {
	switch {
	case t.Last > 0:
		arguments = append(arguments, fmt.Sprintf("-L%d,%d", max(t.First, 1), t.Last))
	case t.First > 1:
		arguments = append(arguments, fmt.Sprintf("-L%d,", t.First))
	}
	if t.Revision != "" {
		arguments = append(arguments, t.Revision)
	}
	return append(arguments, "--", t.File)
}

// trackedPath returns the path from the top of one file that git tracks, or that a commit has.
func (r Repo) trackedPath(ctx context.Context, file, commit string) (string, error) {
	list := []string{"ls-files", "-z", "--full-name", "--deduplicate"}
	if commit != "" {
		list = []string{"ls-tree", "-r", "-z", "--full-name", "--name-only", commit}
	}

	listed, err := r.Line(ctx, append(list, "--", ":(literal)"+file)...)
	isOutside := ExitCode(err) == 128 && !errors.Is(err, ErrNoRepository)
	if err != nil && !isOutside {
		return "", err
	}

	// For a directory, git lists the files in it.
	tracked := strings.TrimSuffix(listed, "\x00")
	isThatFile := strings.Count(listed, "\x00") == 1 && path.Base(tracked) == filepath.Base(file)
	if !isThatFile {
		err := fmt.Errorf("%w: %.200q is not a file that git tracks", ErrNoLines, file)
		return "", hint.Wrap(err, "give its path from the current directory")
	}
	return tracked, nil
}

// ignoredRevisions gives the files of blame.ignoreRevsFile that exist. A global setting often
// names one that this repository lacks, and git would stop at that.
func (r Repo) ignoredRevisions(ctx context.Context) []string {
	configured, _ := r.Line(ctx, "config", "--path", "--get-all", "blame.ignoreRevsFile") // it fails if there is none
	if configured == "" {
		return nil
	}
	top, _ := r.Line(ctx, "rev-parse", "--show-toplevel") // without one, blame itself says what is wrong

	arguments := []string{"--no-ignore-revs-file"}
	for file := range strings.SplitSeq(configured, "\n") {
		if file != "" && !filepath.IsAbs(file) {
			file = filepath.Join(top, file)
		}
		// An empty name drops the files before it.
		if file == "" || files.Exists(file) {
			arguments = append(arguments, "--ignore-revs-file="+file)
		}
	}
	return arguments
}

func (r Repo) blame(ctx context.Context, arguments []string) ([]LineSource, error) {
	out, err := r.Output(ctx, arguments...)
	if failure, ok := errors.AsType[*Error](err); ok && strings.Contains(failure.Stderr, " has only ") {
		return nil, fmt.Errorf("%w: %w", ErrNoLines, err)
	}
	if err != nil {
		return nil, err
	}
	return parseBlame(string(out)), nil
}

// parseBlame reads git's porcelain, which gives a commit's details only the first time that it names it.
func parseBlame(porcelain string) (lines []LineSource) {
	details := map[string]LineSource{}
	var source LineSource

	for line := range strings.Lines(porcelain) {
		line = strings.TrimSuffix(line, "\n")
		key, value, _ := strings.Cut(line, " ")

		switch {
		case strings.HasPrefix(line, "\t"): // the line's text ends its entry
			details[source.Commit] = source
			source.Text = strings.TrimSuffix(line[1:], "\r")
			if strings.Trim(source.Commit, "0") == "" {
				source.Commit = ""
			}
			lines = append(lines, source)
		case IsWholeID(key):
			// The line is "ID LINE-IN-COMMIT LINE-NOW". The padding makes a short one harmless.
			numbers := append(strings.Fields(value), "", "")
			source = details[key]
			source.Commit = key
			source.Line, _ = strconv.Atoi(numbers[0])
			source.Number, _ = strconv.Atoi(numbers[1])
		case key == "filename":
			source.Path = unquotePath(value)
		case key == "previous":
			_, previous, _ := strings.Cut(value, " ")
			source.PreviousPath = unquotePath(previous)
		case key == "boundary":
			source.isBoundary = true
		}
	}
	return lines
}

// shallowEdges returns the commits at which blame stopped, though they have parents.
func (r Repo) shallowEdges(ctx context.Context, lines []LineSource) ([]string, error) {
	var boundaries []string
	for _, line := range lines {
		if line.isBoundary && !slices.Contains(boundaries, line.Commit) {
			boundaries = append(boundaries, line.Commit)
		}
	}

	edges, err := r.edgesAmong(ctx, boundaries)
	return idsOf(edges), err
}
