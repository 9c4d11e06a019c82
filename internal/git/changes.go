package git

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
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
	// OldMode and NewMode are as git writes them, and empty on the side that lacks the file.
	// A file that was only moved has neither.
	OldMode, NewMode string
	IsBinary         bool

	// oldBlob and newBlob are the ids of its contents, if those changed.
	oldBlob, newBlob string
}

// Hunk is a stretch of changed lines, with or without a few around them.
type Hunk struct {
	// Start and OldStart are the numbers of its first line in the new file and in the old one.
	// On a side of which it has no lines, the number is that of the line before.
	Start, OldStart int
	// Lines each start with '+', '-' or a space.
	Lines []string

	// isUnended is true if it ends the new file, and that has no final line break.
	isUnended bool
}

// maxSampledLineBytes is how much [Repo.Changes] keeps of a line.
const maxSampledLineBytes = 4096

// Changes reads, by commit id, the first maxLines lines of each commit's diff. A file of over 1 MiB counts as binary.
func (r Repo) Changes(ctx context.Context, commits []string, maxLines int) (map[string]*Changes, error) {
	args := slices.Concat([]string{"-c", "core.bigFileThreshold=1m"}, diffArguments("diff-tree", 2))

	byCommit := map[string]*Changes{}
	next := 0
	for changes, err := range r.commitChanges(ctx, args, commits, maxLines) {
		if err != nil {
			return nil, err
		}
		byCommit[commits[next]] = changes
		next++
	}
	return byCommit, nil
}

// everyLine is the limit with which readChanges keeps a diff byte for byte.
const everyLine = -1

// diffArguments start a command whose output readChanges can read.
func diffArguments(command string, contextLines int) []string {
	return []string{
		"-c", "diff.suppressBlankEmpty=false",
		command, "-M", "--unified=" + strconv.Itoa(contextLines), "--no-prefix", "--full-index",
	}
}

// patchEnd follows each commit's patch. Git echoes a line of its input that names no object.
const patchEnd = "// end"

// commitChanges yields the changes for each line of commits: an id, and after that the parent's if git is not to
// look it up. An empty line has none. An error stands for the commit at which git failed, and ends the stream.
func (r Repo) commitChanges(ctx context.Context, args, commits []string, maxLines int) iter.Seq2[*Changes, error] {
	args = slices.Concat(args, []string{"--stdin", "--root", "--no-commit-id", "-r"})

	return func(yield func(*Changes, error) bool) {
		if len(commits) == 0 {
			return
		}
		running, stop := context.WithCancel(ctx)
		defer stop()

		cmd, stderr := r.command(running, args)
		stdout, err := startReading(cmd, []byte(strings.Join(commits, "\n"+patchEnd+"\n")+"\n"+patchEnd+"\n"))
		if err != nil {
			yield(nil, explain(ctx, err, args, stderr))
			return
		}

		patches := bufio.NewReaderSize(stdout, 64<<10)
		for range commits {
			changes, err := readChanges(patches, maxLines)
			if err != nil {
				yield(nil, cmp.Or(explain(ctx, cmd.Wait(), args, stderr), err))
				return
			}
			if !yield(changes, nil) {
				stop()
				break
			}
		}
		_ = cmd.Wait() // it has given all that was wanted
	}
}

// readChanges reads a patch up to [patchEnd].
func readChanges(patch *bufio.Reader, maxLines int) (*Changes, error) {
	changes := &Changes{}
	file := &FileChange{} // what comes before the first file goes into this one, and is dropped

	for linesLeft := maxLines; ; {
		line, err := patch.ReadString('\n')
		if err != nil {
			return nil, fmt.Errorf("read diff: %w", err)
		}
		line = strings.TrimSuffix(line, "\n")
		if maxLines != everyLine {
			line = strings.Clone(strings.TrimSuffix(line[:min(len(line), maxSampledLineBytes)], "\r"))
		}

		switch {
		case line == patchEnd:
			return changes, nil
		case strings.HasPrefix(line, "diff --git "):
			// The name stands twice, unless the file was moved, which the next lines then say.
			names := strings.TrimPrefix(line, "diff --git ")
			changes.Files = append(changes.Files, FileChange{Path: unquotePath(names[:len(names)/2])})
			file = &changes.Files[len(changes.Files)-1]
		case len(file.Hunks) == 0 && file.addHeader(line):
		case linesLeft == 0:
			changes.Cut = true
		case file.add(line):
			linesLeft--
		}
	}
}

// addHeader reports whether a line is one of those that describe the file as a whole.
func (f *FileChange) addHeader(line string) bool {
	fields := map[string]*string{
		"rename from ": &f.From, "rename to ": &f.Path,
		"old mode ": &f.OldMode, "deleted file mode ": &f.OldMode,
		"new mode ": &f.NewMode, "new file mode ": &f.NewMode,
	}
	for prefix, field := range fields {
		if value, isIt := strings.CutPrefix(line, prefix); isIt {
			*field = unquotePath(value)
			return true
		}
	}

	if ids, isIndex := strings.CutPrefix(line, "index "); isIndex {
		ids, mode, isKept := strings.Cut(ids, " ")
		f.oldBlob, f.newBlob, _ = strings.Cut(ids, "..")
		if isKept {
			f.OldMode, f.NewMode = mode, mode
		}
		return true
	}

	f.IsBinary = strings.HasPrefix(line, "Binary files ")
	return f.IsBinary
}

// add takes a line of the file's patch, and reports whether it is one of a hunk's own.
func (f *FileChange) add(line string) bool {
	if ranges, startsHunk := strings.CutPrefix(line, "@@ -"); startsHunk {
		before, after, _ := strings.Cut(ranges, " +")
		f.Hunks = append(f.Hunks, Hunk{OldStart: leadingNumber(before), Start: leadingNumber(after)})
		return false
	}
	if len(f.Hunks) == 0 || line == "" {
		return false
	}

	hunk := &f.Hunks[len(f.Hunks)-1]
	switch line[0] {
	case '+', '-', ' ':
		hunk.Lines = append(hunk.Lines, line)
		return true
	case '\\':
		hunk.isUnended = len(hunk.Lines) > 0 && hunk.Lines[len(hunk.Lines)-1][0] != '-'
	}
	return false
}

func leadingNumber(text string) int {
	number, _ := strconv.Atoi(strings.TrimSuffix(text, strings.TrimLeft(text, "0123456789"))) // git always writes one
	return number
}
