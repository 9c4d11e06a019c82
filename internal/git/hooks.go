package git

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// Version is a release of git.
type Version struct{ Major, Minor int }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// HasConfigHooks reports whether git runs the hooks that its configuration names.
func (v Version) HasConfigHooks() bool { return v.Major > 2 || (v.Major == 2 && v.Minor >= 54) }

// Version returns the release of the git on the PATH.
func (r Repo) Version(ctx context.Context) (v Version, err error) {
	line, err := r.Line(ctx, "version")
	if err != nil {
		return v, err
	}
	if _, err := fmt.Sscanf(line, "git version %d.%d", &v.Major, &v.Minor); err != nil {
		return v, fmt.Errorf("read %q: %w", line, err)
	}
	return v, nil
}

// HookPaths are the absolute paths that decide which hook files run.
type HookPaths struct {
	// Top is where hooks start: the top of the worktree, or the git directory if there is none.
	Top       string
	CommonDir string
	// Hooks is the directory in force, which core.hooksPath may have moved.
	Hooks string
}

// HookPaths asks git where this worktree's hooks are.
func (r Repo) HookPaths(ctx context.Context) (HookPaths, error) {
	out, err := r.Line(ctx, "rev-parse", "--is-inside-work-tree", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return HookPaths{}, err
	}
	inWorktree, commonDir, _ := strings.Cut(out, "\n")

	top := commonDir
	if inWorktree == "true" {
		if top, err = r.Line(ctx, "rev-parse", "--show-toplevel"); err != nil {
			return HookPaths{}, err
		}
	}

	hooks, err := r.Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return HookPaths{Top: filepath.Clean(top), CommonDir: filepath.Clean(commonDir), Hooks: filepath.Clean(hooks)}, err
}

// Shell runs a line of sh as git runs a hook: with git's own shell and variables, at the top of the worktree.
func (r Repo) Shell(ctx context.Context, line string) ([]byte, error) {
	return r.Output(ctx, "-c", "alias.provenance-shell=!"+line, "provenance-shell")
}
