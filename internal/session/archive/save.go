package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"provenance/internal/base/files"
	"provenance/sessionstore"
)

// Result says what [Archive.Save] did. Sessions are counted with their subagents.
type Result struct {
	Directory string `json:"directory"`
	Added     int    `json:"added"`
	Updated   int    `json:"updated"`
	Unchanged int    `json:"unchanged"`
	// OnlyArchived counts the sessions that their agent no longer has.
	OnlyArchived int `json:"onlyArchived"`
	// NewBytes is how much was copied, before compression, and StoredBytes what all these sessions take.
	NewBytes    int64 `json:"newBytes"`
	StoredBytes int64 `json:"storedBytes"`
	// Errors name what could not be archived, and Warnings the copies that were set aside.
	Errors   []string `json:"errors,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// sessions counts those that the agent still has.
func (r Result) sessions() int { return r.Added + r.Updated + r.Unchanged }

// Save brings the copies of the roots' trees up to date. One session's failure does not stop the others:
// it is in the result.
func (a Archive) Save(ctx context.Context, sources []Agent, roots []sessionstore.Session) (Result, error) {
	if a.Dir != "" && len(roots) == 0 {
		return Result{Directory: a.Dir}, nil
	}

	unlock, err := a.lock(ctx)
	if err != nil {
		return Result{}, err
	}
	defer unlock()

	// With zero frames, even the copy of an empty file is a valid stream.
	encoder, err := zstd.NewWriter(nil, zstd.WithZeroFrames(true))
	if err != nil {
		return Result{}, err
	}
	s := saver{copier: copier{Archive: a, encoder: encoder}, result: Result{Directory: a.Dir}}

	for _, root := range roots {
		for _, source := range sources {
			if source.Name() == root.Agent && ctx.Err() == nil {
				s.noteError(root.ID, s.saveTree(ctx, source, root))
			}
		}
	}

	s.result.NewBytes = s.newBytes
	return s.result, ctx.Err()
}

// saver is one run of Save.
type saver struct {
	copier
	result Result
}

func (s *saver) noteError(rootID string, err error) {
	if err != nil {
		s.result.Errors = append(s.result.Errors, fmt.Sprintf("session %s: %v", rootID, err))
	}
}

func (s *saver) saveTree(ctx context.Context, source Agent, root sessionstore.Session) error {
	if files.Exists(s.forgottenPath(root.ID)) {
		return nil
	}

	started := time.Now()
	entries, err := s.originalTree(ctx, source, root.ID, root.Transcript)
	if err != nil {
		return err
	}

	last, err := s.lastManifest(source.Name(), root.ID)
	if err != nil {
		return err
	}

	next := manifest{Members: slices.Clone(last.Members), CurrentAt: last.CurrentAt}
	before := s.result
	for _, entry := range entries {
		err := s.saveSession(ctx, source, entry, &next)
		if !errors.Is(err, sessionstore.ErrNotSession) {
			s.noteError(root.ID, err)
		}
	}
	s.countStored(next, entries)

	if wasSeen := s.result.sessions() > before.sessions(); !wasSeen {
		return nil
	}
	if len(s.result.Errors) == len(before.Errors) {
		next.CurrentAt = started.UnixMilli()
	}
	next.CurrentAt = max(next.CurrentAt, 1) // zero would be read as a manifest of an earlier release

	if err := s.writeManifest(source.Name(), root.ID, next); err != nil {
		return err
	}
	return s.removeMoved(last, next)
}

// lastManifest returns what the archive has of a tree. A damaged manifest counts as empty.
// It may list what the agent no longer has, so it is set aside and not deleted.
func (s *saver) lastManifest(agent, rootID string) (manifest, error) {
	last, err := s.manifestOf(agent, rootID)
	if err == nil || errors.Is(err, errNewer) {
		return last, err
	}
	return manifest{}, s.setAside(s.manifestPath(agent, rootID), "it is damaged")
}

// countStored adds a tree to the result. originals are the entries that its agent still has.
func (s *saver) countStored(tree manifest, originals []sessionstore.Entry) {
	for _, m := range tree.Members {
		isOriginal := func(entry sessionstore.Entry) bool { return entry.Locator == m.Locator }
		if !slices.ContainsFunc(originals, isOriginal) {
			s.result.OnlyArchived++
		}
	}
	for _, f := range tree.files() {
		s.result.StoredBytes += f.Stored.Size
	}
}

// saveSession copies the session at entry if it has changed, and puts it in the manifest.
func (s *saver) saveSession(
	ctx context.Context, source Agent, entry sessionstore.Entry, tree *manifest,
) error {
	if s.isCurrent(*tree, entry) {
		s.result.Unchanged++
		return nil
	}

	record, err := source.Load(ctx, entry.Locator)
	if err != nil {
		return err
	}

	var last member
	at := slices.IndexFunc(tree.Members, func(m member) bool { return m.Session.ID == record.ID })
	if at >= 0 {
		last = tree.Members[at]
	}

	next := member{Locator: entry.Locator, Revision: entry.Version}
	if next.Restores = at >= 0 && s.hasLostEvents(ctx, source, last, entry.Locator); next.Restores {
		record = mergeRecords(last, record)
	}
	next.Session, next.FirstEvent, next.Metadata = record.Session, record.FirstEvent, record.Metadata

	if next.Files, err = s.copySession(ctx, source, next, last); err != nil {
		return err
	}

	if at < 0 {
		tree.Members = append(tree.Members, next)
		s.result.Added++
	} else {
		tree.Members[at] = next
		s.result.Updated++
	}
	return nil
}

// isCurrent reports whether a tree has the entry as it is now, and the files are still there.
func (a Archive) isCurrent(tree manifest, entry sessionstore.Entry) bool {
	isLost := func(f file) bool {
		info, err := os.Stat(a.path(f.Name))
		return err != nil || info.Size() != f.Stored.Size
	}
	return slices.ContainsFunc(tree.Members, func(m member) bool {
		return m.Locator == entry.Locator && m.Revision == entry.Version && !slices.ContainsFunc(m.Files, isLost)
	})
}

// copySession writes the files of next. last is the earlier copy of the session, if there is one.
func (s *saver) copySession(ctx context.Context, source Agent, next, last member) ([]file, error) {
	originals := source.Files(next.Locator)
	if next.Restores {
		return s.copyMerged(ctx, source, next, last)
	}
	if len(originals) == 0 {
		copied, err := s.copyEvents(ctx, source.Name(), next, source.Events(ctx, next.Locator))
		return []file{copied}, err
	}

	var copies []file
	for i, original := range originals {
		var earlier file
		if i < len(last.Files) {
			earlier = last.Files[i]
		}

		copied, err := s.copyFile(original, earlier)
		if isSideFile := i > 0; isSideFile && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		copies = append(copies, copied)
	}
	return copies, nil
}

// copyMerged stores the events of the last copy together with the original's. The agent's own bytes stay beside them.
func (s *saver) copyMerged(ctx context.Context, source Agent, next, last member) ([]file, error) {
	all := merge(s.eventsOf(ctx, source, last), source.Events(ctx, next.Locator), func() {})
	copied, err := s.copyEvents(ctx, source.Name(), next, all)
	if err != nil || copied.Name == last.Files[0].Name {
		return []file{copied}, err
	}
	return []file{copied}, s.setAside(s.path(last.Files[0].Name), "the agent now has less of that session")
}

// setAside keeps a file that is about to be replaced under a second name, where nothing reads it.
func (s *saver) setAside(path, why string) error {
	earlier, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer earlier.Close()

	// It is not renamed: until the new manifest is written, the old one needs it.
	aside := fmt.Sprint(path, asideInfix, time.Now().UnixMilli())
	if _, err := s.write(aside, func(w io.Writer) error { _, err := io.Copy(w, earlier); return err }); err != nil {
		return err
	}
	s.result.Warnings = append(s.result.Warnings, fmt.Sprintf("an earlier file is kept as %s, since %s", aside, why))
	return nil
}

// removeMoved deletes the copies that were made again under another name, as when their originals moved.
func (a Archive) removeMoved(last, next manifest) (err error) {
	inUse := map[string]bool{}
	for _, f := range next.files() {
		inUse[f.Name] = true
	}

	for _, f := range last.files() {
		if !inUse[f.Name] {
			err = errors.Join(err, files.RemoveOptional(a.path(f.Name)))
		}
	}
	return err
}
