package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"provenance/internal/base/hint"
	"provenance/internal/privacy/redact"
	"provenance/sessionstore"
	"provenance/transcript"
)

// extension adds to a snapshot what a local tree has and the snapshot lacks.
type extension struct {
	store    *sessionstore.Store
	redactor *redact.Redactor
	manifest *manifest
	// until is the last millisecond at which an event may have begun.
	until int64
	// emit is given the manifest last, and only if anything is new.
	emit     emitFunc
	coverage []coverage

	added Added
	// leaks are the sessions that are written anew.
	leaks []Leak
	// firstLeftOut is when the first event or session began that is too late for the snapshot.
	firstLeftOut int64
	// unread is why the rest of some transcript could not be read.
	unread error
}

// Added counts what is new to a snapshot.
type Added struct{ Sessions, Events, Bytes, Links int }

// IsNew reports whether there is anything.
func (a Added) IsNew() bool { return a.Sessions > 0 || a.Links > 0 }

// errUnfit marks a failure that another try would not mend.
var errUnfit = errors.New("cannot be shared")

func (e *extension) run(ctx context.Context, aliases []string) error {
	sessions, err := e.store.Tree(ctx, e.manifest.Root)
	if err != nil {
		return err
	}
	e.unread = e.unlisted(ctx, sessions)

	// A secret that one session shows in context must also be hidden where another shows it bare.
	unlearned := e.redactor
	if e.redactor, err = unlearned.Learn(ctx, lessons{store: e.store}, sessions); err != nil {
		return err
	}
	if e.leaks, err = e.findLeaks(ctx, unlearned, sessions); err != nil {
		return err
	}

	known := map[string]*progress{}
	for _, session := range e.manifest.Sessions {
		known[session.ID] = session
	}
	e.startOver()

	e.firstLeftOut = math.MaxInt64
	for _, session := range e.begun(sessions, aliases) {
		stored, isKnown := known[session.ID]
		if !isKnown {
			stored = &progress{ID: session.ID, ParentID: session.ParentID}
			stored.Time.Created = session.Time.Created
			e.manifest.Sessions = append(e.manifest.Sessions, stored)
		}
		if err := e.extendSession(ctx, session, stored, !isKnown); err != nil {
			return err
		}
	}

	hasNewAlias := e.manifest.addAliases(aliases)
	coversMore := e.cover()
	if e.added.Sessions == 0 && !hasNewAlias && !coversMore {
		return nil
	}
	return e.writeManifest()
}

// startOver forgets the chunks of the sessions that leak. What is sent again must reach as far as it did,
// though this push may be for an earlier commit.
func (e *extension) startOver() {
	for _, stored := range e.manifest.Sessions {
		leaks := slices.ContainsFunc(e.leaks, func(leak Leak) bool { return leak.SessionID == stored.ID })
		if leaks || slices.ContainsFunc(stored.Open, func(open openEvent) bool { return open.Unpushed }) {
			e.until = max(e.until, stored.Time.Updated)
		}
		if leaks {
			stored.Chunks, stored.Open = nil, nil
		}
	}
}

func (e *extension) writeManifest() error {
	text, err := encodeLine(e.manifest)
	if err != nil {
		return err
	}

	// Never publish what a reader would refuse.
	if _, err := parseManifest(text, e.manifest.Root); err != nil {
		return unfit(err)
	}
	return e.write(manifestName, text)
}

// unlisted returns why the index lacks a transcript of the tree. The index itself only warns of that.
func (e *extension) unlisted(ctx context.Context, listed []sessionstore.Session) error {
	isRoot := func(session sessionstore.Session) bool { return session.ID == e.manifest.Root }
	at := slices.IndexFunc(listed, isRoot)
	if at < 0 {
		return fmt.Errorf("session %s can no longer be read", e.manifest.Root)
	}
	root := listed[at]

	for _, source := range e.store.Sources() {
		if source.Name() != root.Agent {
			continue
		}

		entries, err := source.Tree(ctx, root.ID, root.Transcript)
		if err != nil || len(entries) <= len(listed) {
			return err
		}
		for _, entry := range entries {
			if _, err := source.Load(ctx, entry.Locator); err != nil && !errors.Is(err, sessionstore.ErrNotSession) {
				return err
			}
		}
	}
	return nil
}

func unfit(cause error) error {
	return hint.Wrap(fmt.Errorf("%w: %w", errUnfit, cause), "the limits of a snapshot are in docs/snapshot-format.md")
}

func (e *extension) write(name string, text []byte) error {
	e.added.Bytes += len(text)
	if e.added.Bytes > maxSnapshotBytes {
		return unfit(overLimit("it", maxSnapshotBytes))
	}
	return e.emit(name, text)
}

// begun returns the sessions that had begun by until or that a commit names, with their ancestors.
// One whose parent's transcript is gone is put under the root.
func (e *extension) begun(sessions []sessionstore.Session, aliases []string) []sessionstore.Session {
	parents := map[string]string{}
	for _, session := range sessions {
		parents[session.ID] = session.ParentID
	}

	needed := map[string]bool{e.manifest.Root: true}
	for i, session := range sessions {
		if _, hasParent := parents[session.ParentID]; !hasParent && session.ID != e.manifest.Root {
			sessions[i].ParentID = e.manifest.Root
		}
		if session.Time.Created <= e.until || slices.Contains(aliases, session.ID) {
			for id := session.ID; id != "" && !needed[id]; id = parents[id] {
				needed[id] = true
			}
		} else {
			e.firstLeftOut = min(e.firstLeftOut, session.Time.Created)
		}
	}

	return slices.DeleteFunc(sessions, func(session sessionstore.Session) bool { return !needed[session.ID] })
}

// extendSession writes a session's new chunks. Its header goes with them, and also if the session itself is new.
func (e *extension) extendSession(
	ctx context.Context, session sessionstore.Session, stored *progress, isNew bool,
) error {
	writeHeaderOnce := sync.OnceValue(func() error {
		updated := max(min(session.Time.Updated, e.until), session.Time.Created)
		stored.Time.Updated = max(stored.Time.Updated, updated)
		e.added.Sessions++
		return e.writeHeader(ctx, session)
	})
	writeChunk := func(text []byte, events int) error {
		e.added.Events += events
		if err := writeHeaderOnce(); err != nil {
			return err
		}
		return e.write(chunkName(session.ID, len(stored.Chunks)), text)
	}
	encode := func(event transcript.Event) ([]byte, error) { return record(ctx, e.redactor, event) }

	appender := newAppender(stored, encode, e.until, writeChunk)
	appender.showsUnpushed = e.redactor.ShowsUnpushed
	for event, err := range e.store.Events(ctx, session.ID) {
		if err != nil {
			e.unread = cmp.Or(e.unread, err) // one damaged file must not hold back the others
			break
		}

		stored.Learned = max(stored.Learned, event.Time, event.EndTime)
		if appender.isLate(event) {
			e.firstLeftOut = min(e.firstLeftOut, max(event.Time, e.until))
		}
		if err := appender.add(event); err != nil {
			return err
		}
	}
	if err := cmp.Or(context.Cause(ctx), appender.finish()); err != nil {
		return err
	}

	if !isNew {
		return nil
	}
	session.Title = "" // with no event so far, it is from a later prompt
	return writeHeaderOnce()
}

// emitFunc is given each new file of a snapshot, as text.
type emitFunc func(name string, text []byte) error
