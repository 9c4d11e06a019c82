package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// StagedDiff returns what a commit of the index would change.
func (r Repo) StagedDiff(ctx context.Context) (*Diff, error) {
	return r.diffFromHead(ctx, r, "--cached", "--ita-invisible-in-index")
}

// WorktreeDiff returns all uncommitted work, with the files that git neither tracks nor ignores.
// It changes nothing in the repository.
func (r Repo) WorktreeDiff(ctx context.Context) (*Diff, error) {
	paths, err := r.Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index", "--git-path", "objects")
	if err != nil {
		return nil, err
	}
	index, objects, _ := strings.Cut(paths, "\n")

	dir, err := os.MkdirTemp("", "provenance-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := copyIndex(index, filepath.Join(dir, "index")); err != nil {
		return nil, err
	}

	// Git compares only the files that an index lists, so the new ones are announced in a copy of it.
	scratch := Repo{Dir: r.Dir, Env: append(slices.Clone(r.Env),
		"GIT_INDEX_FILE="+filepath.Join(dir, "index"),
		"GIT_OBJECT_DIRECTORY="+dir,
		"GIT_ALTERNATE_OBJECT_DIRECTORIES="+objects,
	)}
	_, err = scratch.Output(ctx, "-c", "core.splitIndex=false", "-c", "core.hooksPath="+os.DevNull,
		"add", "--intent-to-add", "--ignore-errors", "--sparse", "--", ":/")
	if err != nil && ExitCode(err) != 1 { // 1: it passed over something, such as a nested repository with no commit
		return nil, err
	}
	return r.diffFromHead(ctx, scratch, "--ignore-submodules=dirty")
}

// copyIndex keeps the file's time, by which git tells which of its entries it cannot trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}

	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, content, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

// diffFromHead compares HEAD with the index of indexed, which may be r itself.
func (r Repo) diffFromHead(ctx context.Context, indexed Repo, options ...string) (*Diff, error) {
	head, err := r.Commits(ctx, []string{"HEAD"})
	if err != nil {
		return nil, err
	}

	diff := &Diff{Commit: Commit{Parents: IDsOf(head)}}
	var base string
	if len(head) > 0 {
		base = head[0].SHA
	} else if base, err = r.Line(ctx, "hash-object", "-t", "tree", "--stdin"); err != nil {
		return nil, err
	}

	changes, err := indexed.changesOf(ctx, everyLine, "diff-index", append(options, base)...)
	diff.Files = changes.lineByLine()

	// Taken last, so that every edit that the diff has lies before it.
	diff.Commit.AuthorTime = time.Now()
	diff.Commit.CommitTime = diff.Commit.AuthorTime
	return diff, err
}

// DiffBetween returns what one commit has changed since another, as the diff of a commit with that parent.
func (r Repo) DiffBetween(ctx context.Context, base, tip string) (*Diff, error) {
	diff := r.Diffs(ctx, []Commit{{SHA: tip, Parents: []string{base}}})[tip]
	return diff, diff.Err
}
