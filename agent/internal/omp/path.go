package omp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/sessionid"
	"provenance/sessionstore"
)

// A session's transcript is STEM.jsonl, and those of its subagents lie in the directory STEM:
//
//	<ISO>_<id>.jsonl                    a root
//	<ISO>_<id>/Beta.jsonl               its child, whose id is only in its header
//	<ISO>_<id>/Beta/Beta.Gamma.jsonl    its grandchild
//
// Only this location says "subagent": the header's parentSession is set on forks too, and omp 17 omits it.

const separator = string(filepath.Separator)

func stemOf(path string) string {
	stem, _ := disk.Stem(filepath.Clean(path))
	return stem
}

// fileOf returns the transcript of a stem, which "omp gc" may have compressed, or "".
func fileOf(stem string) string {
	for _, path := range []string{stem + ".jsonl", stem + ".jsonl.gz", stem} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

// idInName returns the id in a root's stem.
func idInName(stem string) (string, bool) {
	started, id, hasID := strings.Cut(filepath.Base(stem), "_")
	const seconds = "2006-01-02T15-04-05"
	if !hasID || id == "" || len(started) < len(seconds) {
		return "", false
	}
	if _, err := time.Parse(seconds, started[:len(seconds)]); err != nil {
		return "", false
	}

	id, _ = sessionid.OfRoot(started, id) // pi lets its user choose any
	return id, true
}

// rootStem returns the nearest enclosing root name, for which no file need exist. Where there is
// none, as for a transcript that the user named, it climbs while there is a parent's file.
func rootStem(stem string) string {
	// stem is clean, so this spares filepath.Dir's cleaning, which would be a tenth of an index's work.
	for end := len(stem); end > 0; end = strings.LastIndex(stem[:end], separator) {
		if _, ok := idInName(stem[:end]); ok {
			return stem[:end]
		}
	}

	for stem != filepath.Dir(stem) && fileOf(filepath.Dir(stem)) != "" {
		stem = filepath.Dir(stem)
	}
	return stem
}

// idOf returns the id in a stem's name, or else in its header.
func idOf(stem string) (string, error) {
	if id, ok := idInName(stem); ok {
		return id, nil
	}
	header, err := headerOf(stem)
	return header.ID, err
}

// parentID returns the nearest ancestor of a subagent that is still on disk, or else the root.
func parentID(stem, root string) (string, error) {
	for {
		stem = filepath.Dir(stem)
		id, err := idOf(stem)
		isGone := errors.Is(err, fs.ErrNotExist) || errors.Is(err, sessionstore.ErrNotSession)
		if stem == root || !isGone {
			return id, err
		}
	}
}
