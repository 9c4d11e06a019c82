package git

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

// FileDiff is what a commit did to one file, line by line.
type FileDiff struct {
	// Path is the file's name after the commit, or its last one. From is set if it was moved.
	Path, From string
	// Added has the numbers of the added lines, and Removed the text of the removed ones.
	Added   []int
	Removed []string
	// Hunks have the same lines by place, with none around them.
	Hunks []Hunk
	// Before and After are the file's contents, once [Repo.ReadContents] has read them.
	Before, After string
}

// Diff is what a commit did to its parent's files. That of a merge is empty.
type Diff struct {
	Commit Commit
	Files  []FileDiff
	// Err says why the diff could not be had.
	Err error
}

// Added counts the lines that the commit adds.
func (d *Diff) Added() (count int) {
	for _, file := range d.Files {
		count += len(file.Added)
	}
	return count
}

// maxDiffLines bounds what is read of one commit's diff.
const maxDiffLines = 200_000

// Diffs returns the diff of each commit, by its id. With paths, it leaves other files out.
func (r Repo) Diffs(ctx context.Context, commits []Commit, paths ...string) map[string]*Diff {
	diffs := map[string]*Diff{}
	var wanted []Commit
	for _, commit := range commits {
		if diffs[commit.SHA] == nil && len(commit.Parents) <= 1 {
			wanted = append(wanted, commit)
		}
		diffs[commit.SHA] = &Diff{Commit: commit}
	}

	r.fillDiffs(ctx, diffs, wanted, paths)
	return diffs
}

// fillDiffs halves the commits for as long as git fails, so that one missing object costs one diff.
func (r Repo) fillDiffs(ctx context.Context, diffs map[string]*Diff, commits []Commit, paths []string) {
	if len(commits) == 0 {
		return
	}

	// The parent is named, since at a shallow clone's edge git would compare with nothing.
	var pairs []string
	for _, commit := range commits {
		pairs = append(pairs, strings.Join(append([]string{commit.SHA}, commit.Parents...), " "))
	}

	changes, err := r.changes(ctx, pairs, maxDiffLines, 0, paths)
	if ExitCode(err) > 0 && len(commits) > 1 {
		for half := range slices.Chunk(commits, (len(commits)+1)/2) {
			r.fillDiffs(ctx, diffs, half, paths)
		}
		return
	}

	for _, commit := range commits {
		diff := diffs[commit.SHA]
		diff.Err = err
		if err == nil && changes[commit.SHA] != nil {
			for _, file := range changes[commit.SHA].Files {
				diff.Files = append(diff.Files, file.lineByLine())
			}
		}
	}
}

func (f FileChange) lineByLine() FileDiff {
	diff := FileDiff{Path: f.Path, From: f.From, Hunks: f.Hunks}
	for _, hunk := range f.Hunks {
		number := hunk.Start
		for _, line := range hunk.Lines {
			switch line[0] {
			case '-':
				diff.Removed = append(diff.Removed, line[1:])
				continue
			case '+':
				diff.Added = append(diff.Added, number)
			}
			number++
		}
	}
	return diff
}

// FileInCommit is a file of a commit's diff.
type FileInCommit struct {
	Commit Commit
	FileDiff
}

// ReadContents calls visit with the index of each file, and the file with its Before and After.
// It holds one file at a time.
func (r Repo) ReadContents(ctx context.Context, files []FileInCommit, visit func(int, FileDiff)) error {
	var names []string
	for _, file := range files {
		parent := file.Commit.SHA + "^" // for a first commit, git says that it is missing
		if len(file.Commit.Parents) > 0 {
			parent = file.Commit.Parents[0]
		}
		names = append(names, parent+":"+cmp.Or(file.From, file.Path), file.Commit.SHA+":"+file.Path)
	}

	// The objects come in pairs: a file before, and after.
	var before string
	read := 0
	for object, err := range r.Objects(ctx, names) {
		if err != nil {
			return err
		}

		if read%2 == 0 {
			before = string(object.Data)
		} else {
			file := files[read/2].FileDiff
			file.Before = before
			file.After = string(object.Data)
			visit(read/2, file)
		}
		read++
	}
	return nil
}

// Diffs is [Repo.Diffs], with the parents that a shallow clone lacks fetched first.
func (h *History) Diffs(ctx context.Context, commits []Commit, paths ...string) map[string]*Diff {
	diffs := h.Repo.Diffs(ctx, commits, paths...)

	var failed []Commit
	var parents []string
	for _, commit := range commits {
		if diffs[commit.SHA].Err != nil {
			failed = append(failed, commit)
			parents = append(parents, commit.Parents...)
		}
	}

	missing, err := h.missingCommits(ctx, parents)
	if err != nil || len(missing) == 0 {
		return diffs
	}

	if err := h.fetch(ctx, 1, missing); err != nil {
		for _, commit := range failed {
			diffs[commit.SHA].Err = err
		}
		return diffs
	}
	maps.Copy(diffs, h.Repo.Diffs(ctx, failed, paths...))
	return diffs
}
