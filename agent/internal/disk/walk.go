package disk

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"provenance/internal/base/files"
	"provenance/sessionstore"
)

// Stem returns a transcript's path without its extensions. ok is false for any other file.
func Stem(path string) (stem string, ok bool) {
	for _, extension := range []string{".jsonl", ".jsonl.gz", ".jsonl.zst"} {
		if stem, ok = strings.CutSuffix(path, extension); ok {
			break
		}
	}
	return stem, ok
}

// Stat returns the entry for one transcript, whose locator is its path.
func Stat(path string) (sessionstore.Entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return sessionstore.Entry{}, err
	}
	return entryOf(path, info), nil
}

func entryOf(path string, info fs.FileInfo) sessionstore.Entry {
	version := strconv.FormatInt(info.Size(), 36) + "@" + strconv.FormatInt(info.ModTime().UnixNano(), 36)
	return sessionstore.Entry{Locator: path, Version: version}
}

// Existing returns those of paths that exist, absolute, with symbolic links resolved, once each.
func Existing(paths ...string) []string {
	var existing []string
	for _, path := range paths {
		if path == "" {
			continue
		}

		path, err := filepath.Abs(path)
		if err == nil {
			path, err = filepath.EvalSymlinks(path)
		}
		if err == nil && !slices.Contains(existing, path) {
			existing = append(existing, path)
		}
	}
	return existing
}

// Walk yields the entries of the transcripts that are among places, or lie under one at any depth. It goes on
// after an error. What does not exist, or vanishes meanwhile, is no error.
func Walk(ctx context.Context, places ...string) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for _, place := range places {
			var more bool
			if info, err := os.Stat(place); err != nil || info.IsDir() {
				more = walk(ctx, place, nil, yield)
			} else {
				more = yield(entryOf(place, info), nil)
			}
			if !more {
				return
			}
		}
	}
}

// walk reports whether to go on. linksFollowed has the targets of the links on the way to dir, against circles.
func walk(ctx context.Context, dir string, linksFollowed []string, yield func(sessionstore.Entry, error) bool) bool {
	children, err := os.ReadDir(dir)
	isUnreadable := err != nil && !errors.Is(err, fs.ErrNotExist)
	if isUnreadable && !yield(sessionstore.Entry{}, err) {
		return false
	}

	for _, child := range children {
		path := dir + string(filepath.Separator) + child.Name() // filepath.Join would clean it again for every file
		_, isTranscript := Stem(path)

		more := true
		switch {
		case child.IsDir():
			more = walk(ctx, path, linksFollowed, yield)
		case isTranscript:
			if entry, err := Stat(path); !errors.Is(err, fs.ErrNotExist) {
				more = yield(entry, err)
			}
		case child.Type() == fs.ModeSymlink:
			if target, ok := linkedDirectory(path); ok && !slices.Contains(linksFollowed, target) {
				more = walk(ctx, path, append(linksFollowed, target), yield)
			}
		}
		if !more || ctx.Err() != nil {
			return false
		}
	}
	return true
}

// linkedDirectory returns the directory to which a link leads, unless the link lies inside it.
func linkedDirectory(link string) (string, bool) {
	target, err := filepath.EvalSymlinks(link)
	if err != nil || strings.HasPrefix(link, target+string(filepath.Separator)) {
		return "", false
	}

	info, err := os.Stat(target)
	return target, err == nil && info.IsDir()
}

// Collect gathers entries until the first error.
func Collect(entries iter.Seq2[sessionstore.Entry, error]) ([]sessionstore.Entry, error) {
	var all []sessionstore.Entry
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		all = append(all, entry)
	}
	return all, nil
}

// Named returns the transcripts with one of the names that lie in a store, or in a directory
// directly under one. There are several where a session was copied from one place to another.
func Named(stores []string, names ...string) ([]string, error) {
	var found []string
	for _, store := range stores {
		children, err := os.ReadDir(store)
		if err != nil {
			return nil, err
		}

		dirs := []string{store}
		for _, child := range children {
			if !child.Type().IsRegular() {
				dirs = append(dirs, filepath.Join(store, child.Name()))
			}
		}

		for _, dir := range dirs {
			for _, name := range names {
				if path := filepath.Join(dir, name); files.Exists(path) {
					found = append(found, path)
				}
			}
		}
	}
	return found, nil
}
