package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Store adds the content of a file to the workspace's objects, and returns its id.
func (w *Workspace) Store(content string) (string, error) {
	id, err := w.git(content, "hash-object", "-w", "--no-filters", "--stdin")
	return strings.TrimSpace(string(id)), err
}

// Alter returns the tree that a commit or a tree would have without the paths removed, and with the files added.
func (w *Workspace) Alter(base string, removed []string, added []File) (string, error) {
	var entries strings.Builder
	for _, path := range removed {
		fmt.Fprintf(&entries, "0 %s\t%s\x00", strings.Repeat("0", len(base)), path)
	}
	for _, file := range added {
		fmt.Fprintf(&entries, "%s %s\t%s\x00", file.Mode, file.ID, file.Path)
	}
	return w.draftIn(w.Top).updatedTree(base, entries.String(), "--index-info")
}

// CommitCheckout stores a commit that has the paths as they are in the user's checkout, and all else as in head.
// Only the workspace has it.
func (w *Workspace) CommitCheckout(head string, paths []string) (string, error) {
	draft := w.draftIn(w.source)
	tree, err := draft.updatedTree(head, strings.Join(paths, "\x00"), "--add", "--remove", "--replace", "--stdin")
	if err != nil {
		return "", err
	}

	const person = "provenance <provenance@invalid> 0 +0000"
	commit := fmt.Sprintf("tree %s\nparent %s\nauthor %s\ncommitter %[3]s\n\nUncommitted changes\n", tree, head, person)
	id, err := w.git(commit, "hash-object", "-w", "-t", "commit", "--stdin")
	return strings.TrimSpace(string(id)), err
}

// draftIn returns the workspace with a spare index, and with the files of top.
func (w *Workspace) draftIn(top string) *Workspace {
	draft := *w
	draft.repo.Dir = top
	draft.repo.Env = append(slices.Clone(w.repo.Env),
		"GIT_WORK_TREE="+top, "GIT_INDEX_FILE="+filepath.Join(w.private, "draft-index"))
	return &draft
}

func (w *Workspace) updatedTree(base, input string, options ...string) (string, error) {
	if _, err := w.git("", "read-tree", base); err != nil {
		return "", err
	}
	if _, err := w.git(input, append([]string{"update-index", "-z"}, options...)...); err != nil {
		return "", err
	}
	tree, err := w.git("", "write-tree", "--missing-ok")
	return strings.TrimSpace(string(tree)), err
}

// Status is what a checkout has that its HEAD lacks. Paths are from the top, and a directory's ends in a slash.
type Status struct {
	Changed, Untracked, Ignored []string
}

// Status does not write the index.
func (r Repo) Status(ctx context.Context) (Status, error) {
	r.Env = append(slices.Clone(r.Env), "GIT_OPTIONAL_LOCKS=0")
	out, err := r.Output(ctx, "status", "--porcelain", "-z", "--no-renames",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty")

	var status Status
	for _, entry := range splitNUL(out) {
		switch code, path := entry[:2], entry[len("XY "):]; code {
		case "??":
			status.Untracked = append(status.Untracked, path)
		case "!!":
			status.Ignored = append(status.Ignored, path)
		default:
			status.Changed = append(status.Changed, path)
		}
	}
	return status, err
}
