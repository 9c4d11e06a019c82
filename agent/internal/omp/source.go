package omp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/internal/base/files"
)

// store is where one of the two agents keeps its transcripts.
type store struct {
	agent       string
	layout      func() layout
	rootHeaders headerCache
}

// dirs returns the directories that exist and may hold transcripts.
func (s *store) dirs() []string { return disk.Existing(s.layout().stores...) }

// places returns the stores, and the trees that pointers lead to.
func (s *store) places() ([]string, error) {
	return append(withSubagents(s.layout().pointedTo()), s.dirs()...), nil
}

func withSubagents(roots []string) (places []string) {
	for _, root := range roots {
		if stem, ok := disk.Stem(root); ok {
			places = append(places, stem)
		}
		places = append(places, root)
	}
	return places
}

// placesOf finds a root by the id in its file's name, in any directory: a slug is never computed.
func (s *store) placesOf(id, lastSeen string) ([]string, error) {
	known := lastSeen
	if !files.Exists(known) {
		known = s.search(id)
	}
	if known == "" {
		return nil, nil
	}

	var copies []string
	var err error
	if _, isNamed := idInName(stemOf(known)); isNamed {
		copies, err = disk.Named(s.dirs(), filepath.Base(stemOf(known))+".jsonl")
	}
	if !slices.Contains(copies, known) {
		copies = append(copies, known)
	}
	return withSubagents(copies), err
}

// search returns the transcript of a root, or "".
func (s *store) search(id string) string {
	for _, dir := range s.dirs() {
		if path := searchStore(dir, id); path != "" {
			return path
		}
	}

	for _, path := range s.layout().pointedTo() {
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
