package omp

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/sessionstore"
)

// Scan yields every transcript in the stores, and in the trees that pointers lead to.
func (a *Agent) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		dirs := a.Stores()
		for _, root := range a.layout().pointedTo() {
			if !yield(disk.Stat(root)) {
				return
			}
			if stem, ok := disk.Stem(root); ok {
				dirs = append(dirs, stem)
			}
		}

		disk.Walk(ctx, dirs...)(yield)
	}
}

// Tree finds a root by the id in its file's name, in any directory: a slug is never computed.
// It returns every copy of the session, of which the store keeps the fullest.
func (a *Agent) Tree(ctx context.Context, id, lastLocator string) ([]sessionstore.Entry, error) {
	known, err := disk.Stat(lastLocator)
	if err != nil {
		known, err = disk.Stat(a.search(id))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}

	roots := []sessionstore.Entry{known}
	if _, isNamed := idInName(stemOf(known.Locator)); isNamed {
		copies, err := disk.Named(a.Stores(), filepath.Base(stemOf(known.Locator))+".jsonl")
		if err != nil {
			return nil, err
		}

		others := slices.DeleteFunc(copies, func(root sessionstore.Entry) bool { return root == known })
		roots = append(roots, others...)
	}

	var subagentDirs []string
	for _, root := range roots {
		if stem, ok := disk.Stem(root.Locator); ok {
			subagentDirs = append(subagentDirs, stem)
		}
	}
	descendants, err := disk.Collect(disk.Walk(ctx, subagentDirs...))
	return append(descendants, roots...), err
}

// search returns the transcript of a root, or "".
func (a *Agent) search(id string) string {
	for _, store := range a.Stores() {
		if path := searchStore(store, id); path != "" {
			return path
		}
	}

	for _, path := range a.layout().pointedTo() {
		if isRootWithID(path, id) {
			return path
		}
	}
	return ""
}

// searchStore looks in a store and in the directories directly under it.
func searchStore(store, id string) string {
	for dirs := []string{store}; len(dirs) > 0; dirs = dirs[1:] {
		dir := dirs[0]
		entries, _ := os.ReadDir(dir) // the full scan that follows a miss reports what cannot be read

		for _, entry := range entries {
			if isRootWithID(entry.Name(), id) {
				return filepath.Join(dir, entry.Name())
			}
			if dir == store && !entry.Type().IsRegular() {
				dirs = append(dirs, filepath.Join(store, entry.Name()))
			}
		}
	}
	return ""
}

func isRootWithID(path, id string) bool {
	// The end of the name rules out nearly every file, at less cost than parsing it.
	stem, isTranscript := disk.Stem(path)
	if !isTranscript || len(stem) < len(id) || !strings.EqualFold(stem[len(stem)-len(id):], id) {
		return false
	}

	named, _ := idInName(stem)
	return named == id
}
