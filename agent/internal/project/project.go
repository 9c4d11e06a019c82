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
		id, subpath = locate(dir)
		known, _ = c.known.LoadOrStore(dir, [2]string{id, subpath})
	}
	pair := known.([2]string)
	return pair[0], pair[1]
}

func locate(dir string) (id, subpath string) {
	if !filepath.IsAbs(dir) {
		return none, ""
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	checkout, ok := git.Locate(dir)
	if !ok {
		return none, ""
	}
	id = strings.TrimSuffix(checkout.CommonDir, string(filepath.Separator)+".git")
	return id, strings.Trim(filepath.ToSlash(strings.TrimPrefix(dir, checkout.Top)), "/")
}
