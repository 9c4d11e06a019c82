package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"

	json "github.com/go-json-experiment/json/v1"
	"github.com/klauspost/compress/zstd"

	"provenance/internal/base/files"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Behind returns sources that have all that the agents have and, of an original that is gone or has lost a
// part, what its copy has.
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
	// earlier has the member for each original's locator whose copy may have more than it.
	earlier sync.Map
}

// Scan yields the agent's own entries, and then the copies of those that it no longer has.
func (s *backedSource) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		var all manifest
		for tree, err := range s.archive.manifests(s.Name()) {
			if err != nil && !yield(sessionstore.Entry{}, err) {
				return
			}
			all.Members = append(all.Members, tree.Members...)
		}

		copies := newCopySet(all)
		for entry, err := range s.Source.Scan(ctx) {
			if err == nil {
				entry = s.back(entry, copies)
			}
			if !yield(entry, err) {
				return
			}
		}

		for _, entry := range s.offer(copies) {
			if !yield(entry, nil) {
				return
			}
		}
	}
}

// manifests yields those of all the trees of an agent.
func (a Archive) manifests(agent string) iter.Seq2[manifest, error] {
	return func(yield func(manifest, error) bool) {
		dir := filepath.Join(a.Dir, treesDir, agent)
		trees, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !yield(manifest{}, err) {
			return
		}

		for _, tree := range trees {
			if filepath.Ext(tree.Name()) == ".json" && !yield(readManifest(filepath.Join(dir, tree.Name()))) {
				return
			}
		}
	}
}

func (s *backedSource) Tree(ctx context.Context, id, lastLocator string) ([]sessionstore.Entry, error) {
	entries, err := s.archive.originalTree(ctx, s.Source, id, lastLocator)
	if err != nil {
		return nil, err
	}
	tree, _ := s.archive.manifestOf(s.Name(), id) // Scan reports one that cannot be read

	// A source may also find the tree of a subagent, whose manifest is under another id.
	if len(tree.Members) == 0 && len(entries) > 1 {
		if record, err := s.Source.Load(ctx, entries[0].Locator); err == nil && record.RootID != id {
			tree, _ = s.archive.manifestOf(s.Name(), record.RootID)
		}
	}

	copies := newCopySet(tree)
	for i, entry := range entries {
		entries[i] = s.back(entry, copies)
	}
	offered := s.offer(copies)

	// Without its root an agent cannot find the subagents that it still has. A full scan does.
	if len(entries) == 0 && len(offered) < len(tree.Members) {
		return nil, nil
	}
	return append(entries, offered...), nil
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

// copySet finds the copy of each of an agent's entries, and so learns which copies have no original.
type copySet struct {
	members []member
	// byName has the places in members by locator. It also has them by the file's name if that has
	// the session's id, to know a file that the agent has moved or compressed.
	byName      map[string]int
	hasOriginal map[int]bool
}

func newCopySet(tree manifest) copySet {
	set := copySet{members: tree.Members, byName: map[string]int{}, hasOriginal: map[int]bool{}}
	for i, m := range tree.Members {
		set.byName[m.Locator] = i
		if stem := stemOf(m.Locator); strings.Contains(stem, m.Session.ID) {
			set.byName[stem] = i
		}
	}
	return set
}

func (c copySet) match(entry sessionstore.Entry) (m member, found bool) {
	at, found := c.byName[entry.Locator]
	if !found {
		at, found = c.byName[stemOf(entry.Locator)]
	}
	if !found {
		return member{}, false
	}

	c.hasOriginal[at] = true
	return c.members[at], true
}

// stemOf returns a file's name without .jsonl and whatever follows that, such as .gz.
func stemOf(locator string) string {
	stem, _, _ := strings.Cut(filepath.Base(locator), ".jsonl")
	return stem
}

// back puts an original's copy behind it, unless the two are known to be the same.
func (s *backedSource) back(entry sessionstore.Entry, copies copySet) sessionstore.Entry {
	m, found := copies.match(entry)
	if !found || (m.Revision == entry.Version && !m.Restores) {
		s.earlier.Delete(entry.Locator)
		return entry
	}

	s.earlier.Store(entry.Locator, m)
	entry.Version += " over " + m.Revision
	return entry
}

// offer returns the entries of the copies whose originals are gone.
func (s *backedSource) offer(copies copySet) []sessionstore.Entry {
	var entries []sessionstore.Entry
	for i, m := range copies.members {
		if copies.hasOriginal[i] || files.Exists(m.Locator) {
			continue
		}

		record := m.record()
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

	record, err := s.Source.Load(ctx, locator)
	earlier, isBacked := s.earlier.Load(locator)
	if !isBacked || ctx.Err() != nil {
		return record, err
	}

	m := earlier.(member)
	switch {
	case err != nil: // it has lost what says which session it is
		return m.record(), nil
	case record.ID != m.Session.ID:
		s.earlier.Delete(locator)
		return record, nil
	default:
		return mergeRecords(m, record), nil
	}
}

func (s *backedSource) Events(ctx context.Context, locator string) iter.Seq2[transcript.Event, error] {
	own := s.archive.eventsAt(ctx, s.Source, locator)
	if earlier, isBacked := s.earlier.Load(locator); isBacked && !earlier.(member).hasOnlyGrown(locator) {
		return merge(s.archive.eventsOf(ctx, s.Source, earlier.(member)), own, func() {})
	}
	return own
}

func storedEvents(ctx context.Context, path string) events {
	return func(yield func(transcript.Event, error) bool) {
		if err := readEvents(ctx, path, yield); err != nil {
			yield(transcript.Event{}, fmt.Errorf("%s: %w", path, err))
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
