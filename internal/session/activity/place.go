package activity

import (
	"path"
	"path/filepath"
	"strings"
	"sync"

	"provenance/internal/base/files"
	"provenance/internal/git"
	"provenance/sessionstore"
)

// Place is a path as a repository sees it.
type Place struct {
	// File is relative to the top of the checkout that has it, or absolute if none is known.
	File string
	// Here is true if that checkout is a worktree of this repository. Foreign is true if it is
	// known to be neither that, nor the one that the session worked in.
	Here, Foreign bool
	// whole is the absolute path, where the top is only a guess.
	whole string
}

// Is reports whether the place is, or as a pattern may be, a file of the repository.
func (p Place) Is(file string) bool {
	if p.File == file {
		return true
	}
	if p.IsPattern() {
		return p.matches(file)
	}

	// A worktree inside the checkout cannot be told from a directory once it is removed.
	if above, isBelow := strings.CutSuffix(p.File, "/"+file); isBelow && !isAbsolute(p.File) {
		return strings.Contains(above, "worktree")
	}
	return strings.HasSuffix(p.whole, "/"+file)
}

// IsPattern reports whether the place stands for several files.
func (p Place) IsPattern() bool { return strings.Contains(p.File, "*") }

func (p Place) matches(file string) bool {
	if directory, _, isDeep := strings.Cut(p.File, anyFile); isDeep {
		return strings.HasPrefix(file, directory)
	}
	matched, _ := path.Match(p.File, file) // a malformed pattern matches nothing
	return matched
}

func isAbsolute(file string) bool { return resolve("/elsewhere", file) == file }

// Repository tells its own paths from others on this machine. It is safe for concurrent use.
type Repository struct {
	whereabouts func(directory string) git.Whereabouts
	known       sync.Map
}

func (r *Repository) checkoutOf(directory string) git.Whereabouts {
	if r == nil {
		return git.Whereabouts{}
	}

	known, ok := r.known.Load(directory)
	if !ok {
		known, _ = r.known.LoadOrStore(directory, r.whereabouts(directory))
	}
	return known.(git.Whereabouts)
}

// Holds reports whether a directory lies in one of the repository's worktrees.
func (r *Repository) Holds(directory string) bool { return r.checkoutOf(directory).IsOurs }

// locate gives each edit its places. A nil repository is for a session from another machine.
func (r *Repository) locate(session *Session, root sessionstore.Session) {
	for i := range session.Edits {
		edit := &session.Edits[i]
		edit.Place = r.placeOf(edit.Path, session.Session, root)
		if edit.To != "" {
			edit.Destination = r.placeOf(edit.To, session.Session, root)
		}
	}
}

func (r *Repository) placeOf(file string, session, root sessionstore.Session) Place {
	if found := r.checkoutOf(path.Dir(file)); found.Top != "" {
		return Place{
			File:    strings.TrimPrefix(file, filepath.ToSlash(found.Top)+"/"),
			Here:    found.IsOurs,
			Foreign: !found.IsOurs && found != r.checkoutOf(session.Location.Directory),
		}
	}

	// The checkout is gone, or on another machine. The session's directory says where its top was.
	top := strings.TrimSuffix(resolve("", session.Location.Directory), "/"+session.Subpath)
	relative, isInside := strings.CutPrefix(file, top+"/")
	if !isInside {
		return Place{File: file, whole: file}
	}

	// An isolated subagent works in a copy of its root's checkout, which is removed afterwards.
	wasIsolated := session.ParentID != "" && r.Holds(root.Location.Directory) && !files.Exists(top)
	return Place{File: relative, Here: wasIsolated, whole: file}
}
