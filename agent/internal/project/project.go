// Package project names the repository in which a session ran, for agents that do not.
package project

import (
	"path/filepath"
	"strings"
	"sync"

	"provenance/internal/git"
)

// none is the id of every directory outside a repository. opencode uses the same word.
const none = "global"

// Cache remembers directories, since thousands of sessions share a few. The zero value is ready.
type Cache struct{ known sync.Map }

// Of returns the project of dir, which is the path of its repository's main worktree, and the
// path of dir inside its own worktree.
func (c *Cache) Of(dir string) (id, subpath string) {
	known, ok := c.known.Load(dir)
	if !ok {
		known, _ = c.known.LoadOrStore(dir, locate(dir))
	}

	found := known.(place)
	return found.id, found.subpath
}

type place struct{ id, subpath string }

func locate(dir string) place {
	if !filepath.IsAbs(dir) {
		return place{id: none}
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}

	checkout, ok := git.Locate(dir)
	if !ok {
		return place{id: none}
	}
	return place{
		id:      strings.TrimSuffix(checkout.CommonDir, string(filepath.Separator)+".git"),
		subpath: strings.Trim(filepath.ToSlash(strings.TrimPrefix(dir, checkout.Top)), "/"),
	}
}
