package snapshot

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

// Extension adds to a snapshot what a local tree has and the snapshot lacks.
type Extension struct {
	Store    *sessionstore.Store
	Redactor *redact.Redactor
	Manifest *Manifest
	// Until is the last millisecond at which an event may have begun.
	Until int64
	// Emit is given the manifest last, and only if anything is new.
	Emit     EmitFunc
	Coverage []Coverage

	Added Added
	// Leaks are the sessions that are written anew.
	Leaks []Leak
	// firstLeftOut is when the first event or session began that is too late for the snapshot.
	firstLeftOut int64
	// Unread is why the rest of some transcript could not be read.
	Unread error
}

// Added counts what is new to a snapshot.
type Added struct{ Sessions, Events, Bytes, Links int }

// IsNew reports whether there is anything.
func (a Added) IsNew() bool { return a.Sessions > 0 || a.Links > 0 }

// ErrUnfit marks a failure that another try would not fix.
var ErrUnfit = errors.New("cannot be shared")

// Run emits the new files, and brings the manifest up to date. aliases are the subagents that commits name.
func (e *Extension) Run(ctx context.Context, aliases []string) error {
	sessions, err := e.Store.Tree(ctx, e.Manifest.Root)
	if err != nil {
		return err
	}
	e.Unread = e.unlisted(ctx, sessions)

	// A secret that one session shows in context must also be hidden where another shows it bare.
	unlearned, whole := e.Redactor, lessons{store: e.Store, reached: map[string]int64{}}
	if e.Redactor, err = unlearned.Learn(ctx, whole, sessions); err != nil {
		return err
	}
	if e.Leaks, err = e.findLeaks(ctx, unlearned, sessions); err != nil {
		return err
	}

	known := map[string]*Progress{}
	for _, session := range e.Manifest.Sessions {
		known[session.ID] = session
	}
	e.startOver()

	e.firstLeftOut = math.MaxInt64
	for _, session := range e.begun(sessions, aliases) {
		stored, isKnown := known[session.ID]
		if !isKnown {
			stored = &Progress{ID: session.ID, ParentID: session.ParentID}
			stored.Time.Created = session.Time.Created
			e.Manifest.Sessions = append(e.Manifest.Sessions, stored)
		}

		// The transcript may have grown since it was learned.
		stored.Learned = max(stored.Learned, whole.reached[session.ID])
		if err := e.extendSession(ctx, session, stored, !isKnown); err != nil {
			return err
		}
	}

	hasNewAlias := e.Manifest.addAliases(aliases)
	coversMore := e.cover()
	if e.Added.Sessions == 0 && !hasNewAlias && !coversMore {
		return nil
	}
	return e.writeManifest()
}

// startOver forgets the chunks of the sessions that leak. What is sent again must reach as far as it did,
// though this push may be for an earlier commit.
func (e *Extension) startOver() {
	for _, stored := range e.Manifest.Sessions {
		leaks := slices.ContainsFunc(e.Leaks, func(leak Leak) bool { return leak.SessionID == stored.ID })
		if leaks || slices.ContainsFunc(stored.Open, func(open openEvent) bool { return open.Unpushed }) {
			e.Until = max(e.Until, stored.Time.Updated)
		}
		if leaks {
			stored.Chunks, stored.Open = nil, nil
		}
	}
}

func (e *Extension) writeManifest() error {
	text, err := EncodeLine(e.Manifest)
	if err != nil {
		return err
	}

	// Never publish what a reader would refuse.
	if _, err := parseManifest(text, e.Manifest.Root); err != nil {
		return unfit(err)
	}
	return e.write(ManifestName, text)
}

// unlisted returns why the index lacks a transcript of the tree. The index itself only warns of that.
func (e *Extension) unlisted(ctx context.Context, listed []sessionstore.Session) error {
	isRoot := func(session sessionstore.Session) bool { return session.ID == e.Manifest.Root }
	at := slices.IndexFunc(listed, isRoot)
	if at < 0 {
		return fmt.Errorf("session %s can no longer be read", e.Manifest.Root)
	}
	root := listed[at]

	for _, source := range e.Store.Sources() {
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
	return hint.Wrap(fmt.Errorf("%w: %w", ErrUnfit, cause), "the limits of a snapshot are in docs/internals/snapshot-format.md")
}

func (e *Extension) write(name string, text []byte) error {
	e.Added.Bytes += len(text)
	if e.Added.Bytes > MaxSnapshotBytes {
		return unfit(OverLimit("it", MaxSnapshotBytes))
	}
	return e.Emit(name, text)
}

// begun returns the sessions that had begun by until or that a commit names, with their ancestors.
// One whose parent's transcript is gone is put under the root.
func (e *Extension) begun(sessions []sessionstore.Session, aliases []string) []sessionstore.Session {
	parents := map[string]string{}
	for _, session := range sessions {
		parents[session.ID] = session.ParentID
	}

	needed := map[string]bool{e.Manifest.Root: true}
	for i, session := range sessions {
		if _, hasParent := parents[session.ParentID]; !hasParent && session.ID != e.Manifest.Root {
			sessions[i].ParentID = e.Manifest.Root
		}
		if session.Time.Created <= e.Until || slices.Contains(aliases, session.ID) {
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
func (e *Extension) extendSession(
	ctx context.Context, session sessionstore.Session, stored *Progress, isNew bool,
) error {
	writeHeaderOnce := sync.OnceValue(func() error {
		updated := max(min(session.Time.Updated, e.Until), session.Time.Created)
		stored.Time.Updated = max(stored.Time.Updated, updated)
		e.Added.Sessions++
		return e.writeHeader(ctx, session)
	})
	writeChunk := func(text []byte, events int) error {
		e.Added.Events += events
		if err := writeHeaderOnce(); err != nil {
			return err
		}
		return e.write(chunkName(session.ID, len(stored.Chunks)), text)
	}
	encode := func(event transcript.Event) ([]byte, error) { return record(ctx, e.Redactor, event) }

	appender := newAppender(stored, encode, e.Until, writeChunk)
	appender.showsUnpushed = e.Redactor.ShowsUnpushed
	for event, err := range e.Store.Events(ctx, session.ID) {
		if err != nil {
			e.Unread = cmp.Or(e.Unread, err) // one damaged file must not hold back the others
			break
		}

		if appender.isLate(event) {
			e.firstLeftOut = min(e.firstLeftOut, max(event.Time, e.Until))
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

// EmitFunc is given each new file of a snapshot, as text.
type EmitFunc func(name string, text []byte) error
