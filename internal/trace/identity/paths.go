package identity

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"provenance/internal/base/files"
	"provenance/internal/base/lazy"
	"provenance/internal/git"
	"provenance/internal/parse/shell"
)

// node is what this machine has at a path.
type node struct {
	// path has slashes, and no symbolic link.
	path   string
	exists bool
	// checkout is the innermost one at or above it.
	checkout *git.Checkout
	// unfollowed is set if a link inside a checkout was followed. It is the path up to which that was not done.
	unfollowed string
}

func (r *Repository) nodeAt(name string) *node {
	if known, isKnown := r.nodes.Load(name); isKnown {
		return known.(*node)
	}
	n := r.lookAt(name)
	r.nodes.Store(name, n)
	return n
}

func (r *Repository) lookAt(name string) *node {
	if !filepath.IsAbs(name) {
		return &node{path: name}
	}

	n := &node{path: name, exists: true}
	if dir := filepath.ToSlash(filepath.Dir(name)); dir != name {
		parent := r.nodeAt(dir)
		n = &node{path: path.Join(parent.path, path.Base(name)), exists: parent.exists, checkout: parent.checkout}
		if parent.unfollowed != "" {
			n.unfollowed = path.Join(parent.unfollowed, path.Base(name))
		}
	}
	if !n.exists {
		return n
	}

	info, err := os.Lstat(n.path)
	switch {
	case err != nil:
		n.exists = false
	case info.Mode()&fs.ModeSymlink != 0:
		return r.follow(n)
	case info.IsDir() && files.Exists(filepath.Join(n.path, ".git")):
		if checkout, found := git.Locate(filepath.FromSlash(n.path)); found {
			checkout.Top = n.path
			n.checkout = &checkout
		}
	}
	return n
}

func (r *Repository) follow(link *node) *node {
	target, err := filepath.EvalSymlinks(link.path)
	if err != nil {
		return link
	}

	followed := *r.nodeAt(filepath.ToSlash(target))
	if link.checkout != nil {
		followed.unfollowed = cmp.Or(link.unfollowed, link.path)
	}
	return &followed
}

// Resolve returns the paths on this machine that a transcript's path can stand for. There are two
// if it leads through a link inside a checkout, which may have been a file when it was edited.
func (r *Repository) Resolve(name string) []string {
	n := r.nodeAt(localSpelling(name))
	if n.unfollowed != "" {
		return []string{n.path, n.unfollowed}
	}
	return []string{n.path}
}

// TopFor returns the directory that would have to be a checkout's top for a path to be one of the repository's files.
func (r *Repository) TopFor(name, file string) (top string, fits bool) {
	if strings.EqualFold(name, file) { // the transcript does not say where it is
		name = "./" + name
	}

	at := len(name) - len(file) - 1
	if at < 0 || name[at] != '/' {
		return "", false
	}
	rest := name[at+1:]
	return name[:at], rest == file || (strings.EqualFold(rest, file) && r.ignoresCase())
}

// Contains reports whether a path, with slashes, is a directory or lies in it.
func Contains(dir, name string) bool {
	rest, isPrefix := strings.CutPrefix(name, dir)
	return isPrefix && (rest == "" || rest[0] == '/')
}

var (
	homePrefix = lazy.Regexp(`^(?:~|\$HOME|\$\{HOME\})(?:/|$)`)
	// A path that starts with two slashes has lost one by the time it gets here.
	wslShare = lazy.Regexp(`(?i)^/wsl(?:\.localhost|\$)/([^/]+)(/.*)$`)
	// WSL has Windows' drives under /mnt, and Git Bash at the root.
	mountedDrive = lazy.Regexp(`^(?:/mnt)?/([a-z])(/.*)$`)
)

// localSpelling returns a path of a transcript as this system would write it, but with slashes.
func localSpelling(name string) string {
	if name == "" {
		return ""
	}
	name = shell.Resolve("", name)
	distribution := os.Getenv("WSL_DISTRO_NAME")

	switch {
	case name[0] == '~' || name[0] == '$':
		home, _ := os.UserHomeDir() // without one, the path leads nowhere
		if prefix := homePrefix().FindString(name); prefix != "" {
			return path.Join(filepath.ToSlash(home), name[len(prefix):])
		}
	case runtime.GOOS == "windows":
		if match := mountedDrive().FindStringSubmatch(name); match != nil {
			return strings.ToUpper(match[1]) + ":" + match[2]
		}
	case distribution != "" && strings.HasPrefix(name[1:], ":/"):
		return "/mnt/" + strings.ToLower(name[:1]) + name[2:]
	case distribution != "":
		if match := wslShare().FindStringSubmatch(name); match != nil && strings.EqualFold(match[1], distribution) {
			return match[2]
		}
	}
	return name
}
