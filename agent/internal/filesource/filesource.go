// Package filesource makes a source of sessions out of an agent's rules, where each session is one file of JSON lines.
package filesource

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Source is a [sessionstore.Source] whose locators are the paths of transcripts.
type Source struct {
	Agent string
	// Places returns the transcripts, and the directories that hold them at any depth. They need not exist.
	// With an error, it returns those that it could find.
	Places func() ([]string, error)
	// PlacesOf is Places for the tree of one root, in every copy. lastSeen is where the root was, or "".
	PlacesOf func(id, lastSeen string) ([]string, error)
	// Owns tells the agent's transcripts from other files of JSON lines by their paths. Without it, all are taken.
	Owns func(path string) bool
	// SideFile returns the small file that belongs to a transcript, such as its metadata, or "". It is optional.
	SideFile func(path string) string
	// Describe reads as little of a transcript as it can. The record's Agent and Transcript are filled in for it.
	Describe func(*jsonl.File) (sessionstore.Record, error)
	// Read streams a transcript, as a rule through [jsonl.Events].
	Read func(ctx context.Context, path string) iter.Seq2[transcript.Event, error]
}

// Name is the agent's.
func (s Source) Name() string { return s.Agent }

// Scan yields every transcript.
func (s Source) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		places, err := s.Places()
		if err == nil || yield(sessionstore.Entry{}, err) {
			s.entries(ctx, places)(yield)
		}
	}
}

// Tree returns the transcripts of a root and its descendants. Of several copies, the store keeps the fullest.
func (s Source) Tree(ctx context.Context, id, lastLocator string) ([]sessionstore.Entry, error) {
	places, err := s.PlacesOf(id, lastLocator)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return disk.Collect(s.entries(ctx, places))
}

// entries adds a side file to its transcript's version, since it may be written later.
func (s Source) entries(ctx context.Context, places []string) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for entry, err := range disk.Walk(ctx, places...) {
			if err == nil && s.Owns != nil && !s.Owns(entry.Locator) {
				continue
			}

			if side := s.sideFile(entry.Locator); side != "" {
				stat, _ := disk.Stat(side) // a session can do without
				entry.Version += stat.Version
			}
			if !yield(entry, err) {
				return
			}
		}
	}
}

func (s Source) sideFile(path string) string {
	if s.SideFile == nil || path == "" {
		return ""
	}
	return s.SideFile(path)
}

// Files returns a transcript and its side file, which are all that the archive must copy.
func (s Source) Files(path string) []string {
	if side := s.sideFile(path); side != "" {
		return []string{path, side}
	}
	return []string{path}
}

// Load describes the session in a transcript.
func (s Source) Load(_ context.Context, path string) (sessionstore.Record, error) {
	file := &jsonl.File{Path: path}
	defer file.Close()

	record, err := s.Describe(file)
	record.Agent = cmp.Or(record.Agent, s.Agent)
	record.Transcript = path
	return record, err
}

// Events streams the session in a transcript.
func (s Source) Events(ctx context.Context, path string) iter.Seq2[transcript.Event, error] {
	return s.Read(ctx, path)
}
