package archive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/internal/base/files"
)

func (a Archive) forgottenPath(rootID string) string {
	return filepath.Join(a.Dir, forgottenDir, rootID)
}

// Forget deletes all that the archive has of a root's tree, and keeps it from being copied again.
// It returns how many files it deleted.
func (a Archive) Forget(ctx context.Context, agent, rootID string) (deleted int, err error) {
	if !isID(rootID) {
		return 0, fmt.Errorf("%.80q is not a session id", rootID)
	}
	unlock, err := a.lock(ctx)
	if err != nil {
		return 0, err
	}
	defer unlock()

	tree, err := a.manifestOf(agent, rootID)
	if errors.Is(err, errNewer) {
		return 0, err
	}
	if err := files.Create(a.forgottenPath(rootID), nil, 0o600); err != nil {
		return 0, err
	}

	paths, err := a.filesOfTree(rootID, tree)
	for _, path := range paths {
		err = errors.Join(err, os.Remove(path))
		a.removeEmptyParents(path)
	}
	return len(paths), errors.Join(err, files.RemoveOptional(a.path(draftName)))
}

// filesOfTree also finds what was set aside, and what a damaged manifest no longer lists. The manifest comes last,
// so that a run which was killed can be repeated.
func (a Archive) filesOfTree(rootID string, tree manifest) (paths []string, err error) {
	names := []string{rootID}
	for _, m := range tree.Members {
		names = append(names, m.Session.ID, copyName(m.Locator))
	}
	for _, f := range tree.files() {
		names = append(names, f.Name)
	}

	for _, dir := range []string{eventsDir, filesDir, treesDir} {
		err = errors.Join(err, fs.WalkDir(os.DirFS(a.Dir), dir, func(name string, entry fs.DirEntry, err error) error {
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}

			isOfTree := slices.ContainsFunc(names, func(own string) bool {
				return name == own || strings.HasPrefix(name, own+asideInfix) || (isID(own) && strings.Contains(name, own))
			})
			if err == nil && !entry.IsDir() && isOfTree {
				paths = append(paths, a.path(name))
			}
			return err
		}))
	}
	return paths, err
}

// removeEmptyParents leaves no directory whose name tells of a session.
func (a Archive) removeEmptyParents(path string) {
	for dir := filepath.Dir(path); dir != a.Dir && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
}
