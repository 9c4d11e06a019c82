package git

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// FileDiff is all that a change did to one file. Its hunks have no lines around them.
type FileDiff struct {
	FileChange
	// Added has the numbers of the added lines in the new file, and Removed those of the removed ones in the old.
	Added, Removed []int
	// Before and After are the file's contents, once [History.ReadContents] has read them.
	Before, After string
}

// Diff is what a commit did to its parent's files. That of a merge is empty.
type Diff struct {
	// Commit has no SHA if the change is not committed yet.
	Commit Commit
	Files  []FileDiff
	// Err says why the diff could not be had.
	Err error
}

// Diffs returns the diff of each commit, by its id. With a shallow clone's commits, [History.FetchParents] comes first.
func (r Repo) Diffs(ctx context.Context, commits []Commit) map[string]*Diff {
	diffs := map[string]*Diff{}
	for _, diff := range r.EachDiff(ctx, commits) {
		diffs[diff.Commit.SHA] = diff
	}
	return diffs
}

// EachDiff is [Repo.Diffs] for more commits than fit in memory. It yields each one's index and diff, in order.
// One git process serves them all, since each new one has to unpack the same chains of deltas again.
func (r Repo) EachDiff(ctx context.Context, commits []Commit) iter.Seq2[int, *Diff] {
	// The parent is named, since at a shallow clone's edge git would compare with nothing.
	pairs := make([]string, len(commits))
	for i, commit := range commits {
		if len(commit.Parents) <= 1 {
			pairs[i] = strings.Join(append([]string{commit.SHA}, commit.Parents...), " ")
		}
	}

	return func(yield func(int, *Diff) bool) {
		// After a failure git starts again, so that one missing object costs one diff.
		for next := 0; next < len(commits); {
			for changes, err := range r.commitChanges(ctx, diffArguments("diff-tree", 0), pairs[next:], everyLine) {
				diff := &Diff{Commit: commits[next], Err: err}
				if err == nil {
					diff.Files = changes.lineByLine()
				}
				if !yield(next, diff) {
					return
				}
				next++
			}
		}
	}
}

func (c Changes) lineByLine() []FileDiff {
	files := make([]FileDiff, len(c.Files))
	for i, change := range c.Files {
		files[i].FileChange = change
		for _, hunk := range change.Hunks {
			removed, added := hunk.Sides()
			for offset := range removed {
				files[i].Removed = append(files[i].Removed, hunk.OldStart+offset)
			}
			for offset := range added {
				files[i].Added = append(files[i].Added, hunk.Start+offset)
			}
		}
	}
	return files
}

// Sides divides the Lines of a hunk that has none around it. They keep their signs.
func (h Hunk) Sides() (removed, added []string) {
	count := 0
	for count < len(h.Lines) && h.Lines[count][0] == '-' {
		count++
	}
	return h.Lines[:count], h.Lines[count:]
}

// submoduleMode is that of an entry whose id names a commit of another repository.
const submoduleMode = "160000"

// IsSubmodule reports whether the file is a submodule on either side.
func (f FileChange) IsSubmodule() bool {
	return f.OldMode == submoduleMode || f.NewMode == submoduleMode
}

// ReadContents gives some of a diff's files their Before and After. A missing object is an error.
// Where one diff follows another, it is quicker to read the older first.
func (h *History) ReadContents(ctx context.Context, files []*FileDiff) error {
	files = slices.DeleteFunc(slices.Clone(files), func(f *FileDiff) bool { return len(f.Hunks) == 0 || f.IsSubmodule() })

	var ids []string
	var contents []*string
	for _, file := range files {
		if file.OldMode == "" {
			continue
		}
		if recent, isRecent := h.recent.Get(file.oldBlob); isRecent {
			file.Before = recent
		} else {
			ids, contents = append(ids, file.oldBlob), append(contents, &file.Before)
		}
	}

	for object, err := range h.Objects(ctx, ids) {
		if err != nil {
			return err
		}
		if object.Type == "" {
			return fmt.Errorf("the repository lacks the object %s", object.Name)
		}
		*contents[0], contents = string(object.Data), contents[1:]
	}

	// This is quicker than to have git unpack it, and a file on disk may have changed again by now.
	for _, file := range files {
		file.After = patched(file.Before, file.Hunks)
		if file.NewMode != "" && len(file.After) <= maxRecentSize {
			h.recent.Add(file.newBlob, file.After)
		}
	}
	return nil
}

// These bound [History.recent].
const (
	recentFiles   = 200
	maxRecentSize = 256 << 10
)

// patched returns a file's contents after some hunks of its [FileDiff].
func patched(before string, hunks []Hunk) string {
	var after strings.Builder
	after.Grow(len(before))

	// takeUpTo returns the lines from the last one taken up to a number.
	taken := 0
	takeUpTo := func(number int) (lines string) {
		end := 0
		for ; taken < number && end < len(before); taken++ {
			line, _, _ := strings.Cut(before[end:], "\n")
			end = min(end+len(line)+1, len(before))
		}
		lines, before = before[:end], before[end:]
		return lines
	}

	for _, hunk := range hunks {
		removed, added := hunk.Sides()
		start := hunk.OldStart - min(len(removed), 1)
		after.WriteString(takeUpTo(start))
		takeUpTo(start + len(removed))

		for i, line := range added {
			after.WriteString(line[1:])
			if i < len(added)-1 || !hunk.isUnended {
				after.WriteByte('\n')
			}
		}
	}
	after.WriteString(before)
	return after.String()
}

// FetchParents gets the parents that a shallow clone lacks. It returns, by commit, why that failed.
func (h *History) FetchParents(ctx context.Context, commits []Commit) map[string]error {
	isHere := map[string]bool{}
	for _, commit := range commits {
		isHere[commit.SHA] = true
	}
	var parents []string
	for _, commit := range commits {
		if len(commit.Parents) == 1 && !isHere[commit.Parents[0]] {
			parents = append(parents, commit.Parents[0])
		}
	}

	missing, err := h.missingCommits(ctx, parents)
	if err != nil || len(missing) == 0 {
		return nil // the diff will fail too, and say why
	}

	failures := map[string]error{}
	if err := h.fetch(ctx, 1, missing); err != nil {
		for _, commit := range commits {
			if len(commit.Parents) == 1 && slices.Contains(missing, commit.Parents[0]) {
				failures[commit.SHA] = err
			}
		}
	}
	return failures
}
