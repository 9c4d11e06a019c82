package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
)

// SavedFile is a tracked file that an editor or a command changed while the checkout was borrowed.
type SavedFile struct {
	Path string
	// Copy is where its content was put when another commit's had to take its place. It is empty if the file has it.
	Copy string
	// fitsHead is true if the change was made to the file as HEAD has it.
	fitsHead bool
}

// unfinishedList has the paths that a switch is writing. It stays if the switch fails.
const unfinishedList = "unfinished"

// Saved returns, after Close, the files that were changed while the checkout was borrowed.
func (w *Workspace) Saved() []SavedFile {
	if w.checkout == nil {
		return nil
	}
	return w.checkout.saved
}

// switchInPlace writes only the files that differ, and first sets aside those of them that someone has changed.
func (w *Workspace) switchInPlace(tree string) error {
	differing, err := w.differences(tree)
	if err != nil {
		return err
	}
	if err := w.setAsideChanged(differing); err != nil {
		return err
	}

	list := filepath.Join(w.private, unfinishedList)
	earlier, err := files.ReadOptional(list)
	if err != nil {
		return err
	}
	unfinished := strings.Join(slices.AppendSeq(splitNUL([]byte(earlier)), maps.Keys(differing)), "\x00") + "\x00"
	if err := files.Create(list, []byte(unfinished), 0o600); err != nil {
		return err
	}

	if _, err := w.git("", "read-tree", "-m", "-u", tree); err != nil {
		// Unless git refused to begin, as for a file saved just now, it may have left files cut short, which would
		// pass for someone's work. Deleting them needs no room on the disk.
		if !isRefusal(err) {
			for path := range differing {
				_ = os.Remove(filepath.Join(w.Top, path)) // it may not have been written
			}
		}
		return err
	}

	if err := w.writeMissing(splitNUL([]byte(earlier))); err != nil {
		return err
	}
	return os.Remove(list)
}

func isRefusal(err error) bool {
	failure, fromGit := errors.AsType[*Error](err)
	return !fromGit || strings.Contains(failure.Stderr, "not uptodate") || strings.Contains(failure.Stderr, "would ")
}

// differences returns the paths in which the workspace's index differs from a tree, and whether the index has each.
func (w *Workspace) differences(tree string) (map[string]bool, error) {
	out, err := w.git("", "diff-index", "--cached", "--name-status", "--ignore-submodules", "-z", tree)

	isTracked := map[string]bool{}
	for entry := range slices.Chunk(splitNUL(out), 2) {
		isTracked[entry[1]] = entry[0] != "D"
	}
	return isTracked, err
}

// writeMissing writes those of the paths that the index has and the checkout lacks.
func (w *Workspace) writeMissing(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	missing, err := w.changedFiles("--diff-filter=D")
	if err != nil {
		return err
	}

	missing = slices.DeleteFunc(missing, func(path string) bool { return !slices.Contains(paths, path) })
	if _, err = w.git(strings.Join(missing, "\x00"), "checkout-index", "-u", "-z", "--stdin"); err != nil {
		for _, path := range missing {
			_ = os.Remove(filepath.Join(w.Top, path)) // it may be cut short
		}
	}
	return err
}

// setAsideChanged moves into the git directory those of some files that the workspace did not write.
func (w *Workspace) setAsideChanged(isTracked map[string]bool) error {
	changed, err := w.changedFiles()
	if err != nil {
		return err
	}
	notAsInHead, err := w.differences(w.checkout.head)
	if err != nil {
		return err
	}

	for path, tracked := range isTracked {
		file := filepath.Join(w.Top, path)
		info, err := os.Lstat(file)
		if err != nil || !info.Mode().IsRegular() || (tracked && !slices.Contains(changed, path)) {
			continue
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}

		version := fmt.Sprintf("%.4x", sha256.Sum256(content))
		_, isOfOtherCommit := notAsInHead[path]
		saved := SavedFile{Path: path, Copy: filepath.Join(w.savedDir(), version, path), fitsHead: !isOfOtherCommit}
		if err := files.Create(saved.Copy, content, info.Mode().Perm()); err != nil {
			return err
		}
		if !slices.Contains(w.checkout.saved, saved) {
			w.checkout.saved = append(w.checkout.saved, saved)
		}
		if err := os.Remove(file); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workspace) savedDir() string {
	return filepath.Join(filepath.Dir(w.private), "provenance-saved")
}

// restore gives the checkout the files of HEAD, and on top of them the last saved version of each that fits.
func (w *Workspace) restore(fits func(SavedFile) bool) error {
	if err := w.switchInPlace(w.checkout.head); err != nil {
		return err
	}
	changed, err := w.changedFiles()
	if err != nil {
		return err
	}

	saved := w.checkout.saved
	for _, path := range changed {
		w.checkout.saved = append(w.checkout.saved, SavedFile{Path: path})
	}
	for i, file := range slices.Backward(saved) {
		if !fits(file) || slices.Contains(changed, file.Path) {
			continue
		}
		if err := w.putBack(file); err != nil {
			return err
		}
		w.checkout.saved[i].Copy = ""
		changed = append(changed, file.Path)
	}

	// The files have new dates. If the index cannot be told so now, the next git status does it.
	_, _ = w.checkout.user.Output(context.Background(), "update-index", "-q", "--refresh")
	return nil
}

func (w *Workspace) putBack(file SavedFile) error {
	info, err := os.Stat(file.Copy)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(file.Copy)
	if err != nil {
		return err
	}
	if err := files.Create(filepath.Join(w.Top, file.Path), content, info.Mode().Perm()); err != nil {
		return err
	}

	// The copy goes, and so do the directories that it leaves empty.
	for path := file.Copy; files.IsWithin(w.savedDir(), path) && os.Remove(path) == nil; {
		path = filepath.Dir(path)
	}
	return nil
}

func (w *Workspace) giveBack() error {
	if err := w.restore(func(file SavedFile) bool { return file.fitsHead }); err != nil {
		w.checkout.unlock()
		return hint.Wrap(fmt.Errorf("restore the checkout: %w", err), "the next bisect tries again")
	}
	return w.release()
}

// RestoreCheckout undoes what a process that was killed, or that found the disk full, left in a borrowed checkout.
// A file that has been changed since then is the user's, and stays as it is. It returns a sentence if it did anything.
func RestoreCheckout(ctx context.Context, user Repo) (notice string, err error) {
	w, err := inPlace(ctx, user)
	if err != nil || !files.Exists(w.private) {
		return "", nil // without a checkout, nothing was borrowed
	}
	if err := w.lock(ctx); errors.Is(err, errInUse) {
		return "", nil
	} else if err != nil {
		return "", err
	}

	// If HEAD has moved, the user has dealt with the files.
	head, err := files.ReadOptional(filepath.Join(w.private, borrowedMark))
	if err == nil && head == w.checkout.head {
		notice = "an earlier bisect was killed or failed in this checkout; its files are restored"
		err = w.restoreAbandoned(ctx)
	}
	if err != nil {
		w.checkout.unlock()
		err = fmt.Errorf("restore the checkout after an earlier bisect: %w", err)
		return "", hint.Wrap(err, "'git status' shows the files; put them right, and delete %s", w.private)
	}

	if notice != "" && files.Exists(w.savedDir()) {
		notice += ", and those that were saved while it ran are in " + w.savedDir()
	}
	return notice, w.release()
}

func (w *Workspace) restoreAbandoned(ctx context.Context) error {
	err := errors.Join(
		// What the other process had fetched may be gone.
		w.useObjectsOf(ctx, &History{Repo: w.checkout.user}),
		files.RemoveOptional(filepath.Join(w.private, "index.lock")),
	)
	if err != nil {
		return err
	}
	return w.restore(func(SavedFile) bool { return true })
}
