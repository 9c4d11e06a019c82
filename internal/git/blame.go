package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"provenance/internal/base/cachedb"
	"provenance/internal/base/files"
	"provenance/internal/base/hint"
)

// ErrNoLines means that a file, or a line of it, cannot be blamed because it is not there.
var ErrNoLines = errors.New("nothing to blame")

// LineSource is where a line was written.
type LineSource struct {
	// Number and Text are those in the blamed version.
	Number int
	Text   string
	// Commit is empty for a line that is not committed yet. Path and Line are those in Commit.
	Commit, Path string
	Line         int

	isBoundary bool
}

// Blame returns a file's path from the top, and the commit behind each of its lines. name is absolute, or relative
// to the current directory. Without a revision, it is the file in the worktree, which may be untracked.
// It follows renames and moved code, looks through changes of white space, and fetches what a shallow clone lacks.
func (h *History) Blame(ctx context.Context, name, revision string) (file string, lines []LineSource, err error) {
	if revision != "" {
		if revision, err = h.oneCommit(ctx, revision); err != nil {
			return "", nil, err
		}
	}
	file, isUntracked, err := h.listedPath(ctx, name, revision)
	if err != nil {
		return "", nil, err
	}
	if isUntracked {
		lines, err = h.untrackedLines(name, file)
		return file, lines, err
	}

	command := []string{"blame", "--porcelain", "--no-root", "--no-progress", "-w"}
	arguments := slices.Concat(command, h.ignoredRevisions(ctx), strings.Fields(revision), []string{"--", name})

	path, key := h.CommonDir(ctx)+"/"+file, h.blameKey(ctx, name, revision, arguments)
	if h.Blames.Load(path, "blame", key, &lines) {
		return file, lines, nil
	}
	if lines, err = h.blameWhole(ctx, arguments); err != nil {
		return "", nil, err
	}

	// What is fetched for one command, or not committed, is gone by the next.
	if h.removeView == nil && !slices.ContainsFunc(lines, func(line LineSource) bool { return line.Commit == "" }) {
		h.Blames.Put(cachedb.NewEntry(path, "blame", key, lines))
	}
	return file, lines, nil
}

// blameKey stands for all that a blame depends on: its commit, its options, and the files that those name.
func (h *History) blameKey(ctx context.Context, name, revision string, arguments []string) int64 {
	key := fnv.New64a()
	head, _ := h.Commits(ctx, []string{cmp.Or(revision, "HEAD")}) // blame will fail too
	fmt.Fprintln(key, IDsOf(head), arguments)

	var paths []string
	if revision == "" {
		paths = append(paths, h.onDisk(name))
	}
	for _, argument := range arguments {
		if path, isList := strings.CutPrefix(argument, "--ignore-revs-file="); isList {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			content, _ := os.ReadFile(path) // as above
			key.Write(content)
		}
	}
	return int64(key.Sum64())
}

func (h *History) blameWhole(ctx context.Context, arguments []string) (lines []LineSource, err error) {
	// The commit at a shallow clone's edge seems to have written everything.
	for _, depth := range []int{middleDepth, math.MaxInt32} {
		if lines, err = h.blameThroughMoves(ctx, arguments); err != nil {
			return nil, err
		}

		edges, err := h.shallowEdges(ctx, lines)
		if err != nil || len(edges) == 0 {
			return lines, err
		}
		if err := h.Deepen(ctx, depth, edges...); err != nil {
			return nil, err
		}
	}

	return h.blameThroughMoves(ctx, arguments)
}

// BlameLine finds the commit behind one line of a commit's file, by its path from the top. Unlike
// [History.Blame], it takes a file that is gone by now, counts a change of white space, and fetches nothing.
func (r Repo) BlameLine(ctx context.Context, commit, file string, line int) (LineSource, error) {
	up, err := r.Line(ctx, "rev-parse", "--show-cdup")
	if err != nil {
		return LineSource{}, err
	}

	lines, err := r.blame(ctx, []string{"blame", "--porcelain", "--no-ignore-revs-file", fmt.Sprintf("-L%d,%[1]d", line), commit, "--", up + file})
	if err != nil || len(lines) == 0 {
		return LineSource{}, cmp.Or(err, ErrNoLines)
	}
	return lines[0], nil
}

// BlameRange is [Repo.BlameLine] for a whole file. A line that no commit since base has changed gets an older one.
// base and tip are whole ids.
func (h *History) BlameRange(ctx context.Context, base, tip, file string) (lines []LineSource, err error) {
	key := fnv.New64a()
	fmt.Fprintln(key, base, tip) // they also say which repository is meant
	if h.Blames.Load(file, "range", int64(key.Sum64()), &lines) {
		return lines, nil
	}

	up, err := h.Line(ctx, "rev-parse", "--show-cdup")
	if err != nil {
		return nil, err
	}
	lines, err = h.blame(ctx, []string{"blame", "--porcelain", "--no-ignore-revs-file", "^" + base, tip, "--", up + file})
	if err != nil {
		return nil, err
	}

	// The commit at a shallow clone's edge seems to have written everything, until more is fetched.
	edges, err := h.shallowEdges(ctx, lines)
	if err == nil && h.removeView == nil && len(edges) == 0 {
		h.Blames.Put(cachedb.NewEntry(file, "range", int64(key.Sum64()), lines))
	}
	return lines, err
}

func (h *History) oneCommit(ctx context.Context, revision string) (string, error) {
	if IsWholeID(revision) {
		return revision, nil
	}
	commits, err := h.Select(ctx, revision)
	if err != nil {
		return "", err
	}
	if len(commits) != 1 || strings.Contains(revision, "..") {
		return "", hint.Wrap(fmt.Errorf("%w %.200q: not one commit", ErrUnknownRevision, revision), "name one commit that this clone has")
	}
	return commits[0].SHA, nil
}

// listedPath returns the path from the top of one file that a commit has or, without one, that git does not ignore.
func (r Repo) listedPath(ctx context.Context, file, commit string) (listed string, isUntracked bool, err error) {
	list := []string{"ls-files", "-z", "-t", "--full-name", "--cached", "--others", "--exclude-standard"}
	if commit != "" {
		list = []string{"ls-tree", "-r", "-z", "--full-name", "--name-only", commit}
	}

	out, err := r.Output(ctx, append(list, "--", ":(literal)"+file)...)
	isOutside := ExitCode(err) == 128 && !errors.Is(err, ErrNoRepository)
	if err != nil && !isOutside {
		return "", false, err
	}

	// For a directory, git lists the files in it. A file in conflict is listed for each side.
	entries := slices.Compact(splitNUL(out))
	if len(entries) == 1 {
		if listed = entries[0]; commit == "" {
			isUntracked, listed = listed[0] == '?', listed[2:]
		}
	}
	if path.Base(listed) != filepath.Base(file) || listed == "" {
		err := fmt.Errorf("%w: %.200q is not a file that git tracks", ErrNoLines, file)
		return "", false, hint.Wrap(err, "give its path from the current directory")
	}
	if _, err := os.Lstat(r.onDisk(file)); commit == "" && err != nil {
		err := fmt.Errorf("%w: %.200q has been deleted from the worktree", ErrNoLines, file)
		return "", false, hint.Wrap(err, "name a commit that has it, such as HEAD")
	}
	return listed, isUntracked, nil
}

func (r Repo) onDisk(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.Dir, name)
}

// untrackedLines reads a link as git does, and not the file that it leads to, which may lie anywhere.
func (r Repo) untrackedLines(name, file string) (lines []LineSource, err error) {
	content, err := os.Readlink(r.onDisk(name))
	if err != nil {
		content, err = files.ReadOptional(r.onDisk(name))
	}

	for text := range strings.Lines(content) {
		number := len(lines) + 1
		lines = append(lines, LineSource{Number: number, Text: strings.TrimRight(text, "\r\n"), Path: file, Line: number})
	}
	return lines, err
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
	return IDsOf(edges), err
}
