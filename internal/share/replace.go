package share

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/privacy/redact"
	"provenance/sessionstore"
	"provenance/transcript"
)

// A later step may show that text which is published was a secret. The writer cannot read an encrypted
// snapshot, so it works out from the transcript what it published, knowing what it knew then.

// Leak is the first published step of a session that has such a secret.
type Leak struct {
	SessionID string
	Seq       int64
}

// Warning tells the user what to do about the leaks of a tree. It is nil if there are none.
func (o *Outcome) Warning() error {
	if len(o.Leaks) == 0 {
		return nil
	}

	leak := o.Leaks[0]
	state := "the snapshot has been replaced, but the host or a reader may have kept the old one"
	if o.Err != nil {
		state = "the snapshot could not be replaced, so run 'provenance share forget " + o.Root.ID + "'"
	}
	err := fmt.Errorf("a later step shows that text published from session %s is a secret; %s", leak.SessionID, state)
	return hint.Wrap(err, "rotate the secret, which 'provenance transcript %s --from %d --to %[2]d' shows",
		leak.SessionID, leak.Seq)
}

// lessons is the transcripts as a snapshot's redactor learns them.
type lessons struct {
	store *sessionstore.Store
	// until, if set, gives the last millisecond of a session that counts.
	until func(sessionID string) int64
}

func (l lessons) Events(ctx context.Context, sessionID string) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		for event, err := range l.store.Events(ctx, sessionID) {
			event.Reasoning = "" // nothing in a snapshot depends on it
			isLater := l.until != nil && max(event.Time, event.EndTime) > l.until(sessionID)
			if !isLater && !yield(event, err) {
				return
			}
		}
	}
}

// learnedUntil returns how much of a session the redactor had learned when the snapshot was last written.
func (m *manifest) learnedUntil(sessionID string) (until int64) {
	for _, session := range m.Sessions {
		if session.ID == sessionID || (session.ID == m.Root && until == 0) {
			until = max(session.Learned, session.Time.Updated)
		}
	}
	return until
}

// findLeaks returns the sessions that were published with a value that is now known to be secret.
// unlearned is the redactor before it had learned the tree.
func (e *extension) findLeaks(
	ctx context.Context, unlearned *redact.Redactor, sessions []sessionstore.Session,
) (leaks []Leak, err error) {
	isBehind := func(stored *progress) bool { return e.redactor.LastLesson() > e.manifest.learnedUntil(stored.ID) }
	if !slices.ContainsFunc(e.manifest.Sessions, isBehind) {
		return nil, nil
	}
	earlier, err := unlearned.Learn(ctx, lessons{e.store, e.manifest.learnedUntil}, sessions)
	if err != nil {
		return nil, err
	}

	for _, stored := range e.manifest.Sessions {
		for event, err := range e.store.Events(ctx, stored.ID) {
			if err != nil {
				break // it is another machine's, or the failure is reported when the session is extended
			}
			if stored.Learned != 0 && event.EndTime > stored.Learned {
				event.Output = "" // the call was still running
			}
			if !stored.has(event) || !e.redactor.HasKnownValue(event) {
				continue
			}

			published, err := redacted(ctx, earlier, event)
			if err != nil {
				return nil, err
			}
			if e.redactor.HasKnownValue(published) {
				leaks = append(leaks, Leak{stored.ID, event.Seq})
				break
			}
		}
	}
	return leaks, nil
}

// has reports whether an event is published.
func (p *progress) has(event transcript.Event) bool {
	isHeldBack := func(open openEvent) bool { return open.Seq == event.Seq && open.Size == 0 }
	isReached := func(c chunk) bool { return c.Reached.Seq >= event.Seq }
	isOpen := func(open openEvent) bool { return open.Seq == event.Seq }

	if slices.ContainsFunc(p.Open, isHeldBack) {
		return false
	}
	return slices.ContainsFunc(p.Chunks, isReached) || slices.ContainsFunc(p.Open, isOpen)
}

// withoutHistory returns a commit with no parent that has the files of m, as commit has them.
func (p *publication) withoutHistory(ctx context.Context, commit string, m *manifest) (string, error) {
	var names []string
	for _, name := range append(slices.Sorted(maps.Keys(m.fileSizes())), manifestName) {
		names = append(names, commit+":"+name)
	}

	draft := p.cache.Draft("", snapshotSubject)
	defer draft.Discard()
	for file, err := range p.cache.Objects(ctx, names) {
		if err == nil {
			err = draft.Add(ctx, file.Name[len(commit+":"):], file.Data)
		}
		if err != nil {
			return "", err
		}
	}
	return draft.Finish(ctx)
}

// replaceAliases moves the other refs of a replaced snapshot, which would keep the old one within reach.
func (p *publication) replaceAliases(ctx context.Context, d *draft) error {
	tips, err := p.fetch(ctx, p.cache, slices.Collect(maps.Keys(d.aliases)))
	if err != nil {
		return err
	}

	var updates []git.Update
	for alias, t := range tips {
		if t.manifest == nil || !t.manifest.Forgotten {
			updates = append(updates, git.Update{Ref: p.prefix + alias, Old: t.commit, New: d.New})
		}
	}
	refused, err := p.push(ctx, p.cache, updates)
	return cmp.Or(err, firstRefusal(refused))
}
