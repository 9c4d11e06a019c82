package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Changes is what a commit did to its parent's files. A merge has none.
type Changes struct {
	Files []FileChange
	// Cut is true when lines were left out.
	Cut bool
}

// FileChange is a file that a commit added, changed, moved or removed. A binary file has no hunks.
type FileChange struct {
	// Path is the file's name after the commit, or its last one. From is set if it was moved.
	Path, From string
	Hunks      []Hunk
}

// Hunk is a stretch of changed lines with a few around them.
type Hunk struct {
	// Start is the number of its first line in the new file.
	Start int
	// Lines each start with '+', '-' or a space.
	Lines []string
}

const maxDiffLineBytes = 4096

// Changes reads, by commit id, the first maxLines lines of each commit's diff. A file of over 1 MiB counts as binary.
func (r Repo) Changes(ctx context.Context, commits []string, maxLines int) (map[string]*Changes, error) {
	return r.changes(ctx, commits, maxLines, 2, nil)
}

// diffArguments start a command whose output readChanges can read.
func diffArguments(command string, contextLines int) []string {
	return []string{
		"-c", "core.bigFileThreshold=1m", "-c", "diff.suppressBlankEmpty=false",
		command, "-M", "--unified=" + strconv.Itoa(contextLines), "--no-prefix",
	}
}

func (r Repo) changes(
	ctx context.Context, commits []string, maxLines, contextLines int, paths []string,
) (map[string]*Changes, error) {
	args := append(diffArguments("diff-tree", contextLines), "--stdin", "--root", "-r", "--")
	for _, path := range paths {
		args = append(args, ":(top,literal)"+path)
	}

	cmd, stderr := r.command(ctx, args)
	stdout, err := startReading(cmd, asLines(commits))
	if err != nil {
		return nil, explain(ctx, err, args, stderr)
	}

	changes, err := readChanges(stdout, maxLines)
	return changes, errors.Join(err, explain(ctx, cmd.Wait(), args, stderr))
}

// readChanges reads patches that each follow a line with their commit's id.
func readChanges(patches io.Reader, maxLines int) (map[string]*Changes, error) {
	all := map[string]*Changes{}
	reader := bufio.NewReaderSize(patches, maxDiffLineBytes)

	// What comes before the first id goes into these, and is dropped.
	commit := &Changes{}
	file := &FileChange{}
	linesLeft := 0

	for {
		line, err := readStartOfLine(reader)
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return nil, fmt.Errorf("read diff: %w", err)
		}

		switch {
		case strings.HasPrefix(line, "diff --git "):
			// The name stands twice, unless the file was moved, which the next lines then say.
			names := strings.TrimPrefix(line, "diff --git ")
			commit.Files = append(commit.Files, FileChange{Path: unquotePath(names[:len(names)/2])})
			file = &commit.Files[len(commit.Files)-1]
		case strings.HasPrefix(line, "rename from "):
			file.From = unquotePath(strings.TrimPrefix(line, "rename from "))
		case strings.HasPrefix(line, "rename to "):
			file.Path = unquotePath(strings.TrimPrefix(line, "rename to "))
		case IsWholeID(line):
			commit = &Changes{}
			file = &FileChange{}
			linesLeft = maxLines
			all[line] = commit
		case linesLeft == 0:
			commit.Cut = true
		case file.add(line):
			linesLeft--
		}
	}
}

// readStartOfLine returns as much of the next line as fits the reader's buffer, and skips the rest.
func readStartOfLine(reader *bufio.Reader) (string, error) {
	start, hasMore, err := reader.ReadLine()
	line := string(start)
	for hasMore && err == nil {
		_, hasMore, err = reader.ReadLine()
	}
	return line, err
}

// add takes a line of the file's patch, and reports whether it is one of a hunk's own.
func (f *FileChange) add(line string) bool {
	if strings.HasPrefix(line, "@@ ") {
		var hunk Hunk
		_, numbers, _ := strings.Cut(line, " +")
		if _, err := fmt.Sscanf(numbers, "%d", &hunk.Start); err == nil {
			f.Hunks = append(f.Hunks, hunk)
		}
		return false
	}

	hasSign := line != "" && strings.ContainsAny(line[:1], "+- ")
	if len(f.Hunks) == 0 || !hasSign {
		return false
	}

	hunk := &f.Hunks[len(f.Hunks)-1]
	hunk.Lines = append(hunk.Lines, line)
	return true
}
