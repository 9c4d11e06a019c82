package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
)

// A borrowedCheckout is the user's worktree while it holds the files of other commits. Its HEAD and index stay put.
// The workspace's private directory lies in its git directory, and so outlives a process that is killed.
type borrowedCheckout struct {
	user   Repo
	head   string
	unlock func()
	// saved are the files that someone changed while the checkout was borrowed.
	saved []SavedFile
}

// borrowedMark is written, with the id of HEAD, before the first file is changed.
const borrowedMark = "borrowed-at"

var errInUse = errors.New("another bisect is running in this checkout")

// inPlace returns the user's checkout as a workspace, not yet locked.
func inPlace(ctx context.Context, user Repo) (*Workspace, error) {
	places, err := user.Line(ctx, "rev-parse", "--absolute-git-dir", "--show-toplevel", "HEAD")
	if err != nil {
		return nil, err
	}

	gitDir, rest, _ := strings.Cut(places, "\n")
	top, head, _ := strings.Cut(rest, "\n")
	w := newWorkspace(gitDir, filepath.FromSlash(top), filepath.Join(gitDir, "provenance-bisect"))
	w.checkout = &borrowedCheckout{user: user, head: head}
	return w, nil
}

func (w *Workspace) lock(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*time.Second, errInUse)
	defer cancel()

	w.checkout.unlock, err = files.Lock(ctx, filepath.Join(w.private, "lock"))
	return err
}

// release deletes the private directory. The lock goes last, and Windows cannot delete it while it is held.
func (w *Workspace) release() error {
	if os.RemoveAll(w.private) == nil {
		w.checkout.unlock()
		return nil
	}
	w.checkout.unlock()
	return os.RemoveAll(w.private)
}

// BorrowCheckout returns the user's own checkout as a workspace for the given commits. It refuses if that could
// lose anything: an uncommitted change, or an untracked file where one of the commits has its own. Close must follow.
func (h *History) BorrowCheckout(ctx context.Context, user Repo, commits []string) (*Workspace, error) {
	w, err := inPlace(ctx, user)
	if err != nil {
		return nil, err
	}
	if err := w.lock(ctx); err != nil {
		return nil, err
	}

	err = w.useObjectsOf(ctx, h)
	if err == nil {
		err = w.refuseChanges(ctx)
	}
	if err == nil {
		err = w.refuseUntracked(ctx, h, commits)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(w.private, borrowedMark), []byte(w.checkout.head), 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, w.release())
	}
	return w, nil
}

func (w *Workspace) refuseChanges(ctx context.Context) error {
	status, err := w.checkout.user.Status(ctx)
	if err != nil {
		return err
	}

	// A new index also shows the changes that the user's was told to overlook.
	if _, err := w.git("", "read-tree", w.checkout.head); err != nil {
		return err
	}
	overlooked, err := w.changedFiles("--diff-filter=d")
	if err != nil {
		return err
	}

	if changed := slices.Concat(status.Changed, overlooked); len(changed) > 0 {
		err := fmt.Errorf("the checkout has uncommitted changes, as in %s", changed[0])
		return hint.Wrap(err, "commit or stash them, or leave out --in-place")
	}
	return nil
}

// changedFiles lists the files that differ from the workspace's index.
func (w *Workspace) changedFiles(options ...string) ([]string, error) {
	if _, err := w.git("", "update-index", "-q", "--refresh"); err != nil {
		return nil, err
	}
	out, err := w.git("", append([]string{"diff-files", "--name-only", "-z", "--ignore-submodules"}, options...)...)
	return splitNUL(out), err
}

func (w *Workspace) refuseUntracked(ctx context.Context, h *History, commits []string) error {
	var pairs strings.Builder
	for _, commit := range commits {
		fmt.Fprintln(&pairs, commit, w.checkout.head)
	}
	foreign, err := h.Pipe(ctx, []byte(pairs.String()),
		"diff-tree", "--stdin", "--no-commit-id", "-r", "-z", "--name-only", "--diff-filter=AT")
	if err != nil {
		return err
	}
	listed, err := w.git("", "ls-files", "-z")
	if err != nil {
		return err
	}

	tracked := map[string]bool{}
	for _, file := range splitNUL(listed) {
		tracked[file] = true
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(splitNUL(foreign)))) {
		if victim := untrackedAt(os.DirFS(w.Top), file, tracked); victim != "" {
			err := fmt.Errorf("a commit of the range would overwrite %s, which git does not track now", victim)
			return hint.Wrap(err, "move it away, or leave out --in-place")
		}
	}
	return nil
}

// untrackedAt names an untracked file that would have to go for git to write file, or returns "".
func untrackedAt(top fs.FS, file string, tracked map[string]bool) (victim string) {
	for name := file; name != "."; name = path.Dir(name) {
		if info, err := fs.Lstat(top, name); err == nil && !info.IsDir() {
			if tracked[name] {
				return ""
			}
			return name
		}
	}

	// There may be a directory of that name.
	_ = fs.WalkDir(top, file, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !tracked[name] {
			victim = name
			return fs.SkipAll
		}
		return nil
	})
	return victim
}
