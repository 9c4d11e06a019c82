package git

import (
	"context"
	"os"
	"path/filepath"
	"sync"

	"provenance/internal/base/files"
)

// Whereabouts says which checkout has a directory. It is zero if none is known to.
type Whereabouts struct {
	// Top is the checkout's, spelt as the directory spells it.
	Top string
	// IsOurs is true for one of the repository's worktrees, present or gone.
	IsOurs bool
}

// Whereabouts returns a function that places the directories of this machine. It is safe for concurrent use.
func (r Repo) Whereabouts(ctx context.Context) func(dir string) Whereabouts {
	commonDir := sync.OnceValue(func() string {
		here, _ := filepath.Abs(r.Dir)
		if checkout, found := Locate(here); found && os.Getenv("GIT_DIR") == "" {
			return checkout.CommonDir
		}
		commonDir, _ := r.Line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir") // then nothing is ours
		return commonDir
	})
	return func(dir string) Whereabouts { return whereabouts(commonDir(), dir) }
}

func whereabouts(commonDir, dir string) Whereabouts {
	if !filepath.IsAbs(dir) {
		return Whereabouts{}
	}
	dir = filepath.Clean(dir)

	existing := dir
	for !files.Exists(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	if existing != dir {
		for _, top := range formerWorktrees(commonDir) {
			if files.IsWithin(top, dir) {
				return Whereabouts{top, true}
			}
		}
	}

	checkout, found := Locate(existing)
	isOurs := found && files.IsSame(checkout.CommonDir, commonDir)

	// A directory that is gone may have been a checkout itself, inside a home that git tracks.
	if !found || (!isOurs && existing != dir) {
		return Whereabouts{}
	}

	// Locate follows symbolic links, which the transcript's paths do not.
	for top := existing; top != filepath.Dir(top); top = filepath.Dir(top) {
		if top == checkout.Top || files.IsSame(top, checkout.Top) {
			return Whereabouts{top, isOurs}
		}
	}
	return Whereabouts{IsOurs: isOurs}
}
