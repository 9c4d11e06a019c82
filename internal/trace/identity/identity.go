// Package identity decides which repository a session worked in, and which of its files a path means.
//
// A path is only one kind of evidence: worktrees are removed, checkouts are renamed, and containers
// mount them elsewhere. So a directory is one of this repository, one of another, or [Unknown].
// What is unknown has to be settled by what the transcript says, or by whether its edits fit.
package identity

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"provenance/internal/base/files"
	"provenance/internal/git"
)

// Relation says how a directory is related to the repository.
type Relation int

// The relations.
const (
	Unrelated Relation = iota // it belongs to another project, or is not the top of a checkout
	Unknown                   // it is not on this machine
	Ours                      // it is or was a worktree of the repository, or is a clone that shares its history
)

// Repository looks at each path of this machine once. It is safe for concurrent use.
type Repository struct {
	commonDir   func() string
	former      func() []string
	recentIDs   func() map[string]bool
	ignoresCase func() bool
	remotes     func() []string
	// sharesHistory is asked about the checkouts of other git directories.
	sharesHistory func(top string) bool

	// nodes are by path, and isOursByDir by a checkout's common directory.
	nodes, isOursByDir sync.Map
}

// comparedCommits is how many of two checkouts' newest commits are searched for one that both have.
const comparedCommits = 2000

// Of returns the identity of a repository. It starts git only for what is asked, and ctx bounds that.
func Of(ctx context.Context, repo git.Repo) *Repository {
	r := &Repository{
		commonDir:   sync.OnceValue(func() string { return repo.CommonDir(ctx) }),
		ignoresCase: sync.OnceValue(func() bool { return repo.IgnoresCase(ctx) }),
		remotes:     sync.OnceValue(func() []string { return repo.RemoteURLs(ctx) }),
	}

	r.former = sync.OnceValue(func() (tops []string) {
		for _, top := range git.FormerWorktrees(r.commonDir()) {
			tops = append(tops, r.nodeAt(filepath.ToSlash(top)).path)
		}
		return tops
	})
	r.recentIDs = sync.OnceValue(func() map[string]bool {
		ids := map[string]bool{}
		for _, id := range git.RecentIDs(ctx, r.commonDir(), comparedCommits) {
			ids[id] = true
		}
		return ids
	})
	r.sharesHistory = func(top string) bool {
		return slices.ContainsFunc(git.RecentIDs(ctx, top, comparedCommits), func(id string) bool { return r.recentIDs()[id] })
	}
	return r
}

// HasWorktree reports whether a directory lies in a present or former worktree. It never starts git.
func (r *Repository) HasWorktree(dir string) bool { return r.WorktreeOf(dir) != "" }

// WorktreeOf returns the top of the present or former worktree that has a path, or "".
func (r *Repository) WorktreeOf(name string) string {
	n := r.nodeAt(localSpelling(name))
	if top := r.formerOf(n); top != "" || n.checkout == nil || !r.isWorktree(n.checkout) {
		return top
	}
	return n.checkout.Top
}

// RelationOf says which repository a directory, at any depth of a checkout, belongs to.
func (r *Repository) RelationOf(dir string) Relation {
	return r.relationAt(r.nodeAt(localSpelling(dir)))
}

func (r *Repository) relationAt(n *node) Relation {
	switch {
	case r.formerOf(n) != "":
		return Ours
	case n.checkout == nil:
		return Unknown
	case r.isOurs(n.checkout):
		return Ours
	case !n.exists && isHome(n.checkout.Top):
		return Unknown // it may have been a checkout itself, inside a home that git tracks
	default:
		return Unrelated
	}
}

// RelationOfTop says whose checkout it would be that has its top at a directory, and a file at a path from there.
func (r *Repository) RelationOfTop(top, file string) Relation {
	n := r.nodeAt(top)
	isTop := n.checkout != nil && filepath.ToSlash(n.checkout.Top) == n.path

	switch {
	case isTop || slices.Contains(r.former(), n.path):
		return r.relationAt(n)
	case n.exists && (n.checkout != nil || r.nodeAt(top+"/"+file).exists):
		return Unrelated
	default:
		// A directory that is gone from one of ours may have been a worktree, or only a directory.
		return min(r.relationAt(n), Unknown)
	}
}

// CheckoutOf returns the top of the checkout that has a directory which is on this machine, or "".
func (r *Repository) CheckoutOf(dir string) string {
	if n := r.nodeAt(localSpelling(dir)); n.exists && n.checkout != nil {
		return filepath.ToSlash(n.checkout.Top)
	}
	return ""
}

func (r *Repository) formerOf(n *node) string {
	for i := 0; !n.exists && i < len(r.former()); i++ {
		if Contains(r.former()[i], n.path) {
			return r.former()[i]
		}
	}
	return ""
}

func (r *Repository) isWorktree(c *git.Checkout) bool {
	return c.CommonDir == r.commonDir() || files.IsSame(c.CommonDir, r.commonDir())
}

func (r *Repository) isOurs(c *git.Checkout) bool {
	decide, isKnown := r.isOursByDir.Load(c.CommonDir)
	if !isKnown {
		decide, _ = r.isOursByDir.LoadOrStore(c.CommonDir, sync.OnceValue(func() bool { return r.isWorktree(c) || r.sharesHistory(c.Top) }))
	}
	return decide.(func() bool)()
}

func isHome(dir string) bool {
	home, _ := os.UserHomeDir()
	return files.IsSame(home, dir)
}

// RelationOfRemote says whether an address is that of one of the repository's remotes. A fork has
// another owner, so only another name for the project makes it unrelated.
func (r *Repository) RelationOfRemote(url string) Relation {
	if url == "" || len(r.remotes()) == 0 {
		return Unknown
	}

	relation := Unrelated
	theirs := addressOf(url)
	for _, remote := range r.remotes() {
		ours := addressOf(remote)
		if slices.Equal(ours, theirs) {
			return Ours
		}
		if ours[len(ours)-1] == theirs[len(theirs)-1] {
			relation = Unknown
		}
	}
	return relation
}

// addressOf returns the host and the parts of the path, which are the same over HTTPS and SSH.
func addressOf(url string) []string {
	url = strings.TrimSuffix(strings.TrimRight(strings.ToLower(url), "/"), ".git")
	if _, rest, hasScheme := strings.Cut(url, "://"); hasScheme {
		url = rest
	}
	url = url[strings.LastIndexByte(url, '@')+1:]
	return strings.Split(strings.ReplaceAll(url, ":", "/"), "/")
}
