package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/internal/base/files"
)

// Git forgets a worktree that is removed or moved, but its sessions still belong to the repository.
// So the places in which agents have committed are noted, one a line.
func placesFile(commonDir string) string { return filepath.Join(commonDir, "provenance-worktrees") }

// NoteWorktree records the worktree that holds the current directory.
func NoteWorktree() error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	checkout, found := Locate(dir)
	if !found || strings.Contains(checkout.Top, "\n") {
		return nil
	}

	path := placesFile(checkout.CommonDir)
	noted, err := files.ReadOptional(path)
	if err != nil || slices.Contains(strings.Split(noted, "\n"), checkout.Top) {
		return err
	}
	return files.Create(path, []byte(noted+checkout.Top+"\n"), 0o644)
}

// FormerWorktrees returns the tops that were noted, or that git has yet to prune.
// It leaves out a path that exists, since something else may be there now.
func FormerWorktrees(commonDir string) []string {
	noted, _ := files.ReadOptional(placesFile(commonDir)) // without the notes, fewer sessions count as ours
	tops := strings.Split(noted, "\n")

	registered, _ := os.ReadDir(filepath.Join(commonDir, "worktrees"))
	for _, entry := range registered {
		tops = append(tops, filepath.Dir(followPointer(filepath.Join(commonDir, "worktrees", entry.Name(), "gitdir"), "", "")))
	}
	return slices.DeleteFunc(tops, func(top string) bool { return !filepath.IsAbs(top) || files.Exists(top) })
}

// isInWorktree reports whether a directory, which may be gone, lies in a present or former worktree of a repository.
func isInWorktree(commonDir, dir string) bool {
	if !filepath.IsAbs(dir) {
		return false
	}
	if slices.ContainsFunc(FormerWorktrees(commonDir), func(top string) bool { return files.IsWithin(top, dir) }) {
		return true
	}

	for !files.Exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	checkout, found := Locate(dir)
	return found && files.IsSame(checkout.CommonDir, commonDir)
}

// Places returns the directories under which a session counts as this repository's: the
// worktrees, and those that are gone.
func (r Repo) Places(ctx context.Context) ([]string, error) {
	tops, err := r.Worktrees(ctx)
	if err != nil || len(tops) == 0 {
		return tops, err
	}

	commonDir := tops[0] // of a bare repository
	if checkout, found := Locate(tops[0]); found && checkout.Top == tops[0] {
		commonDir = checkout.CommonDir
	}
	return append(tops, FormerWorktrees(commonDir)...), nil
}
