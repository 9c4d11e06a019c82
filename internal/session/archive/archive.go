// Package archive keeps copies of sessions on this machine, and lets a store read them once their
// agent has deleted the originals. docs/internals/archive.md describes what is stored.
//
// A copy is the agent's own file, compressed, and is read by the agent's own reader. So it gains from
// whatever later releases learn to read. Only a session that is no file of its own, or whose
// file has lost a part, is kept as events.
package archive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"provenance/internal/base/files"
	"provenance/internal/base/hint"
	"provenance/sessionstore"
	"provenance/trailer"
)

// Archive is a directory of copies. Its zero value holds nothing, and cannot be added to.
type Archive struct{ Dir string }

// Agent is a source of originals, without [Archive.Behind].
type Agent interface {
	sessionstore.Source
	// Files returns the transcript at locator and the side files with which it can be read in any place,
	// also when compressed. It returns none if the session needs more than those.
	Files(locator string) []string
	// Expiry returns when a root's transcript is due to go if it does not change, or zero if that is not known.
	Expiry(root sessionstore.Session) time.Time
}

// Default returns the user's archive. It is not in the cache directory, which may be emptied at any time.
func Default() Archive {
	data := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		home, err := os.UserHomeDir()
		if err != nil {
			return Archive{}
		}
		data = filepath.Join(home, ".local", "share")
	}
	return Archive{filepath.Join(data, "provenance", "archive")}
}

// Serves reports whether a session is read from the archive, because its agent no longer has it.
func (a Archive) Serves(session sessionstore.Session) bool { return a.contains(session.Transcript) }

// CurrentAt reports whether a root is read from the archive and, if so, when its tree was last seen to be
// as the agent had it. The copy can say nothing of what happened later.
func (a Archive) CurrentAt(root sessionstore.Session) (at time.Time, isCopy bool) {
	if !a.Serves(root) {
		return time.Time{}, false
	}

	tree, _ := a.manifestOf(root.Agent, root.RootID) // Scan reports one that cannot be read
	return time.UnixMilli(max(tree.CurrentAt, root.Time.Updated)), true
}

func (a Archive) contains(path string) bool { return a.Dir != "" && files.IsWithin(a.Dir, path) }

// The archive's directories.
const (
	treesDir  = "trees"
	filesDir  = "files"
	eventsDir = "events"
	// forgottenDir has an empty file for each root that is never to be copied again.
	forgottenDir = "forgotten"
)

const (
	// draftName is the file that is being written.
	draftName = "draft"
	// asideInfix, and then a time, end the name of a file that was set aside.
	asideInfix = ".until-"
)

// lock keeps other writers out.
func (a Archive) lock(ctx context.Context) (unlock func(), err error) {
	if a.Dir == "" {
		err := errors.New("there is no home directory for the archive")
		return nil, hint.Wrap(err, "set HOME or XDG_DATA_HOME")
	}
	if unlock, err = files.Lock(ctx, a.path("lock")); err != nil {
		return nil, fmt.Errorf("open the archive: %w", err)
	}
	return unlock, nil
}

func isID(text string) bool {
	_, isID := trailer.ParseID(text)
	return isID
}

// path takes a name relative to the archive, as manifests have them, so that an archive can be moved.
func (a Archive) path(name string) string { return filepath.Join(a.Dir, filepath.FromSlash(name)) }

// copyName mirrors the whole path of an original, since readers learn from it which tree a file is in.
func copyName(original string) string {
	volume := filepath.VolumeName(original)
	name := filepath.Join(filesDir, strings.Trim(volume, `:\`), original[len(volume):])
	if isCompressible(original) {
		name += ".zst"
	}
	return filepath.ToSlash(name)
}

// isCompressible is false of what is compressed already, and of side files, which readers open as they are.
func isCompressible(original string) bool { return filepath.Ext(original) == ".jsonl" }
