package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Workspace is a directory into which commits are checked out, one after another. It follows the repository's
// settings and filters, but has an index and an object store of its own. So the repository's HEAD, index,
// refs and list of worktrees never change, however the process ends.
type Workspace struct {
	// Top is the directory that holds the files.
	Top string

	// repo is the user's git directory, with the worktree, the index and the object store replaced.
	repo Repo
	// private is the directory of that index and store.
	private string
	// checkout is set if Top is the user's own.
	checkout *borrowedCheckout
	// source is the top of the user's checkout, and submodules are those that were filled from it, by path.
	source     string
	submodules map[string]*Workspace
}

// NewWorkspace returns an empty workspace in a temporary directory. It has the commits that h has by now,
// for as long as h is open. Close must follow.
func (h *History) NewWorkspace(ctx context.Context, user Repo) (*Workspace, error) {
	setup, err := user.Setup(ctx)
	if err != nil {
		return nil, err
	}
	gitDir, err := user.Line(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}

	// Git in the workspace must find a repository, and the tags from which builds take their version.
	refs, err := h.Output(ctx, "show-ref")
	if err != nil && ExitCode(err) != 1 { // 1: no refs
		return nil, err
	}
	metadata := map[string]string{"packed-refs": string(refs)}
	shallowFile, err := h.gitPath(ctx, "shallow")
	if err != nil {
		return nil, err
	}
	if shallow, err := os.ReadFile(shallowFile); err == nil {
		metadata["shallow"] = string(shallow)
	}

	temporary, err := makeTemporaryFor(setup.Top)
	if err != nil {
		return nil, err
	}
	// Some tools go by the directory's name.
	top := filepath.Join(temporary, filepath.Base(setup.Top))
	w := newWorkspace(gitDir, top, filepath.Join(top, ".git"))
	w.source = setup.Top
	if err := errors.Join(setup.create(w.private, metadata), w.useObjectsOf(ctx, h)); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// makeTemporaryFor gives a checkout the same directory each time that it is free, since build caches go by path.
func makeTemporaryFor(top string) (string, error) {
	name := fmt.Sprintf("provenance-bisect-%.6x", sha256.Sum256([]byte(top)))
	dir := filepath.Join(os.TempDir(), name)
	if os.Mkdir(dir, 0o700) == nil {
		return dir, nil
	}
	return os.MkdirTemp("", name)
}

func newWorkspace(gitDir, top, private string) *Workspace {
	env := []string{
		"GIT_DIR=" + gitDir,
		"GIT_WORK_TREE=" + top,
		"GIT_INDEX_FILE=" + filepath.Join(private, "index"),
		"GIT_OBJECT_DIRECTORY=" + filepath.Join(private, "objects"),
		"GIT_LITERAL_PATHSPECS=1",
	}
	return &Workspace{Top: top, repo: Repo{Dir: top, Env: env}, private: private, submodules: map[string]*Workspace{}}
}

func (w *Workspace) useObjectsOf(ctx context.Context, h *History) error {
	objects, err := h.gitPath(ctx, "objects")
	if err != nil {
		return err
	}
	if h.NoFetch {
		w.repo.Env = append(w.repo.Env, "GIT_NO_LAZY_FETCH=1")
	}
	return w.useObjectsIn(objects)
}

func (w *Workspace) useObjectsIn(objects string) error {
	info := filepath.Join(w.private, "objects", "info")
	if err := os.MkdirAll(info, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(info, "alternates"), []byte(objects+"\n"), 0o600)
}

func (r Repo) gitPath(ctx context.Context, name string) (string, error) {
	return r.Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", name)
}

// Repo reads the history, and what has been stored in the workspace.
func (w *Workspace) Repo() Repo { return w.repo }

// git runs a command to its end, also after Ctrl-C: one that stopped halfway would leave files that no index lists.
func (w *Workspace) git(input string, args ...string) ([]byte, error) {
	settings := []string{
		"core.hooksPath=" + os.DevNull, "core.splitIndex=false", "core.fsmonitor=false", "core.ignoreStat=false",
		"index.sparse=false", "submodule.recurse=false", "gc.auto=0", "maintenance.auto=false",
	}
	if w.checkout == nil {
		settings = append(settings, "core.sparseCheckout=false")
	}
	for _, setting := range settings {
		args = slices.Concat([]string{"-c", setting}, args)
	}

	ctx := context.Background()
	cmd, stderr := w.repo.command(ctx, args)
	cmd.Stdin = strings.NewReader(input)
	detach(cmd)
	out, err := cmd.Output()
	return out, explain(ctx, err, args, stderr)
}

// Switch makes the tracked files those of tree, which is commit itself or a result of [Workspace.Alter].
func (w *Workspace) Switch(commit, tree string) error {
	if w.checkout != nil {
		return w.switchInPlace(tree)
	}

	if _, err := w.git("", "read-tree", "--reset", "-u", tree); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.private, "HEAD"), []byte(commit+"\n"), 0o600)
}

// Clean removes a temporary workspace's untracked files. It does nothing in the user's checkout.
func (w *Workspace) Clean(ignoredToo bool) error {
	if w.checkout != nil {
		return nil
	}

	args := []string{"clean", "-ffdq"}
	if ignoredToo {
		args = append(args, "-x")
	}
	_, err := w.git("", args...)
	return err
}

// Close removes a temporary workspace, or gives the user's checkout its files back.
func (w *Workspace) Close() error {
	if w.checkout != nil {
		return w.giveBack()
	}

	temporary := filepath.Dir(w.Top)
	if os.RemoveAll(temporary) == nil {
		return nil
	}
	// Package managers leave directories that are read-only.
	_ = filepath.WalkDir(temporary, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what is still in the way
		}
		return nil
	})
	return os.RemoveAll(temporary)
}
