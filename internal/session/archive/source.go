package archive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"provenance/internal/base/files"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Behind returns sources that have all that the agents have and, where an original is gone, its copy.
func (a Archive) Behind(agents []sessionstore.Source) []sessionstore.Source {
	if a.Dir == "" {
		return agents
	}

	sources := make([]sessionstore.Source, len(agents))
	for i, agent := range agents {
		sources[i] = &backedSource{Source: agent, archive: a}
	}
	return sources
}

// backedSource is an agent with the archive behind it. The locator of a copy is its path.
type backedSource struct {
	sessionstore.Source
	archive Archive
	// records has what Load says of each copy that Scan or Tree has offered.
	records sync.Map
}

// Retention passes on the agent's own, by which the resolver explains a missing transcript.
func (s *backedSource) Retention() string {
	if expiring, ok := s.Source.(interface{ Retention() string }); ok {
		return expiring.Retention()
	}
	return ""
}

// Scan yields the agent's own entries, and then the copies of those that it no longer has.
func (s *backedSource) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		dir := filepath.Join(s.archive.Dir, treesDir, s.Name())
		trees, err := os.ReadDir(dir)
		isUnreadable := err != nil && !errors.Is(err, fs.ErrNotExist)
		if isUnreadable && !yield(sessionstore.Entry{}, err) {
			return
		}

		// With nothing archived, a large store need not be kept in memory.
		present := originals{}
		for entry, err := range s.Source.Scan(ctx) {
			if len(trees) > 0 && err == nil {
				present.add(entry)
			}
			if !yield(entry, err) {
				return
			}
		}

		for _, tree := range trees {
			if filepath.Ext(tree.Name()) != ".json" {
				continue
			}

			m, err := readManifest(filepath.Join(dir, tree.Name()))
			if err != nil && !yield(sessionstore.Entry{}, err) {
				return
			}
			for _, entry := range s.offer(m, present) {
				if !yield(entry, nil) {
					return
				}
			}
		}
	}
}

func (s *backedSource) Tree(ctx context.Context, id, lastLocator string) ([]sessionstore.Entry, error) {
	entries, err := s.archive.originalTree(ctx, s.Source, id, lastLocator)
	if err != nil {
		return nil, err
	}
	m, _ := s.archive.manifestOf(s.Name(), id) // Scan reports one that cannot be read

	present := originals{}
	for _, entry := range entries {
		present.add(entry)
	}
	copies := s.offer(m, present)

	// Without its root an agent cannot find the subagents that it still has. A full scan does.
	if len(entries) == 0 && len(copies) < len(m.Members) {
		return nil, nil
	}
	return append(entries, copies...), nil
}

// originalTree returns the entries of a tree that the agent itself has.
func (a Archive) originalTree(
	ctx context.Context, agent sessionstore.Source, id, lastLocator string,
) ([]sessionstore.Entry, error) {
	// The path of a copy would mislead the agent.
	if a.contains(lastLocator) {
		lastLocator = ""
	}
	return agent.Tree(ctx, id, lastLocator)
}

// originals is a set of an agent's entries, by their locators and by their files' names.
type originals map[string]bool

func (o originals) add(entry sessionstore.Entry) {
	o[entry.Locator] = true
	o[stemOf(entry.Locator)] = true
}

// has also knows a file that the agent has moved or compressed, if its name has the session's id.
func (o originals) has(m member) bool {
	stem := stemOf(m.Locator)
	isElsewhere := strings.Contains(stem, m.Session.ID) && o[stem]
	return o[m.Locator] || isElsewhere || files.Exists(m.Locator)
}

// stemOf returns a file's name without .jsonl and whatever follows that, such as .gz.
func stemOf(locator string) string {
	stem, _, _ := strings.Cut(filepath.Base(locator), ".jsonl")
	return stem
}

// offer returns the entries of the copies whose originals are gone.
func (s *backedSource) offer(tree manifest, present originals) []sessionstore.Entry {
	var entries []sessionstore.Entry
	for _, m := range tree.Members {
		if present.has(m) {
			continue
		}

		record := sessionstore.Record{Session: m.Session, FirstEvent: m.FirstEvent}
		record.Transcript = s.archive.path(m.Files[0].Name)
		s.records.Store(record.Transcript, record)
		entries = append(entries, sessionstore.Entry{Locator: record.Transcript, Version: m.Revision})
	}
	return entries
}

// Load describes a copy as its original was described, which knew its project while the worktree was there.
func (s *backedSource) Load(ctx context.Context, locator string) (sessionstore.Record, error) {
	if record, isCopy := s.records.Load(locator); isCopy {
		return record.(sessionstore.Record), nil
	}
	return s.Source.Load(ctx, locator)
}

func (s *backedSource) Events(ctx context.Context, locator string) iter.Seq2[transcript.Event, error] {
	if !files.IsWithin(s.archive.path(eventsDir), locator) {
		return s.Source.Events(ctx, locator)
	}

	return func(yield func(transcript.Event, error) bool) {
		if err := readEvents(ctx, locator, yield); err != nil {
			yield(transcript.Event{}, fmt.Errorf("%s: %w", locator, err))
		}
	}
}

// readEvents reads what copyEvents wrote.
func readEvents(ctx context.Context, path string, yield func(transcript.Event, error) bool) error {
	file, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err) // the caller names the path
	}
	defer file.Close()

	text, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer text.Close()

	lines := json.NewDecoder(text)
	for ctx.Err() == nil {
		var event transcript.Event
		err := lines.Decode(&event)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}

		if !yield(event, nil) {
			return nil
		}
	}
	return ctx.Err()
}
