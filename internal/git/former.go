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

// formerWorktrees leaves out a path that exists, since something else may be there now.
func formerWorktrees(commonDir string) []string {
	noted, _ := files.ReadOptional(placesFile(commonDir)) // without the notes, fewer sessions count as ours

	var gone []string
	for top := range strings.SplitSeq(noted, "\n") {
		if filepath.IsAbs(top) && !files.Exists(top) {
			gone = append(gone, top)
		}
	}
	return gone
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
	return append(tops, formerWorktrees(commonDir)...), nil
}
