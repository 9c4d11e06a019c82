package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Worktrees returns the top directories of the repository's worktrees, the main one first.
func (r Repo) Worktrees(ctx context.Context) ([]string, error) {
	out, err := r.Output(ctx, "worktree", "list", "--porcelain", "-z")
	if err != nil {
		return nil, err
	}

	var tops []string
	for field := range strings.SplitSeq(string(out), "\x00") {
		if top, ok := strings.CutPrefix(field, "worktree "); ok {
			tops = append(tops, filepath.FromSlash(top))
		}
	}

	// For a submodule git lists the git directory instead of the checkout.
	if dir, err := filepath.Abs(r.Dir); err == nil && len(tops) > 0 {
		if checkout, ok := Locate(dir); ok && checkout.GitDir == tops[0] {
			tops[0] = checkout.Top
		}
	}
	return tops, nil
}

// Checkout is a worktree, found without starting git.
type Checkout struct {
	Top string
	// GitDir is this worktree's own; CommonDir is shared by all worktrees of the repository.
	GitDir, CommonDir string
}

// Locate finds the worktree that holds the absolute path dir. It ignores git's variables.
func Locate(dir string) (Checkout, bool) {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}

	for {
		dotGit := filepath.Join(dir, ".git")
		if _, err := os.Stat(dotGit); err == nil {
			gitDir := followPointer(dotGit, "gitdir: ", dotGit)
			commonDir := followPointer(filepath.Join(gitDir, "commondir"), "", gitDir)
			return Checkout{Top: dir, GitDir: gitDir, CommonDir: commonDir}, true
		}

		if filepath.Dir(dir) == dir {
			return Checkout{}, false
		}
		dir = filepath.Dir(dir)
	}
}

// followPointer returns the path that file holds after prefix, or otherwise if it is no such file.
func followPointer(file, prefix, otherwise string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return otherwise
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return otherwise
	}

	target := filepath.FromSlash(strings.TrimSpace(strings.TrimPrefix(string(content), prefix)))
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(file), target)
}
