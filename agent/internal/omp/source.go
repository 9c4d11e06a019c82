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

	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
)

// Scan yields every transcript in the stores, and in the trees that pointers lead to.
func (a *Agent) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		dirs := a.Stores()
		for _, root := range a.layout().pointedTo() {
			if !yield(jsonl.Stat(root)) {
				return
			}
			if stem, ok := jsonl.Stem(root); ok {
				dirs = append(dirs, stem)
			}
		}
		jsonl.Walk(ctx, dirs...)(yield)
	}
}

// Tree finds a root by the id in its file's name, in any directory: a slug is never computed.
// It returns every copy of the session, of which the store keeps the fullest.
func (a *Agent) Tree(ctx context.Context, id, lastLocator string) ([]sessionstore.Entry, error) {
	known, err := jsonl.Stat(lastLocator)
	if err != nil {
		if known, err = jsonl.Stat(a.search(id)); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}

	roots := []sessionstore.Entry{known}
	if _, isNamed := idInName(stemOf(known.Locator)); isNamed {
		copies, err := jsonl.Named(a.Stores(), filepath.Base(stemOf(known.Locator))+".jsonl")
		if err != nil {
			return nil, err
		}
		roots = append(roots, slices.DeleteFunc(copies, func(root sessionstore.Entry) bool { return root == known })...)
	}

	var subagentDirs []string
	for _, root := range roots {
		if stem, ok := jsonl.Stem(root.Locator); ok {
			subagentDirs = append(subagentDirs, stem)
		}
	}
	descendants, err := jsonl.Collect(jsonl.Walk(ctx, subagentDirs...))
	return append(descendants, roots...), err
}

// search looks in each store and in the directories directly under it. It returns "" for no match.
func (a *Agent) search(id string) string {
	isRoot := func(path string) bool {
		stem, ok := jsonl.Stem(path)
		if !ok || len(stem) < len(id) || !strings.EqualFold(stem[len(stem)-len(id):], id) {
			return false
		}
		named, _ := idInName(stem)
		return named == id
	}
	for _, store := range a.Stores() {
		for dirs := []string{store}; len(dirs) > 0; dirs = dirs[1:] {
			entries, _ := os.ReadDir(dirs[0]) // the full scan that follows a miss reports what cannot be read
			for _, entry := range entries {
				if isRoot(entry.Name()) {
					return filepath.Join(dirs[0], entry.Name())
				}
				if dirs[0] == store && !entry.Type().IsRegular() {
					dirs = append(dirs, filepath.Join(store, entry.Name()))
				}
			}
		}
	}
	pointedTo := a.layout().pointedTo()
	if i := slices.IndexFunc(pointedTo, isRoot); i >= 0 {
		return pointedTo[i]
	}
	return ""
}
