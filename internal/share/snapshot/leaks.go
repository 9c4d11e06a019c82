package snapshot

import (
	"context"
	"iter"
	"slices"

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

// lessons is the transcripts as a snapshot's redactor learns them.
type lessons struct {
	store *sessionstore.Store
	// until, if set, gives the last millisecond of a session that counts.
	until func(sessionID string) int64
	// reached, if set, gets the last millisecond that was read of each session.
	reached map[string]int64
}

func (l lessons) Events(ctx context.Context, sessionID string) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		for event, err := range l.store.Events(ctx, sessionID) {
			event.Reasoning = "" // nothing in a snapshot depends on it
			ended := max(event.Time, event.EndTime)
			if l.reached != nil {
				l.reached[sessionID] = max(l.reached[sessionID], ended)
			}

			isLater := l.until != nil && ended > l.until(sessionID)
			if !isLater && !yield(event, err) {
				return
			}
		}
	}
}

// learnedUntil returns how much of a session the redactor had learned when the snapshot was last written.
func (m *Manifest) learnedUntil(sessionID string) (until int64) {
	for _, session := range m.Sessions {
		if session.ID == sessionID || (session.ID == m.Root && until == 0) {
			until = max(session.Learned, session.Time.Updated)
		}
	}
	return until
}

// findLeaks returns the sessions that were published with a value that is now known to be secret.
// unlearned is the redactor before it had learned the tree.
func (e *Extension) findLeaks(
	ctx context.Context, unlearned *redact.Redactor, sessions []sessionstore.Session,
) (leaks []Leak, err error) {
	isBehind := func(stored *Progress) bool { return e.Redactor.LastLesson() > e.Manifest.learnedUntil(stored.ID) }
	if !slices.ContainsFunc(e.Manifest.Sessions, isBehind) {
		return nil, nil
	}
	earlier, err := unlearned.Learn(ctx, lessons{store: e.Store, until: e.Manifest.learnedUntil}, sessions)
	if err != nil {
		return nil, err
	}

	for _, stored := range e.Manifest.Sessions {
		for event, err := range e.Store.Events(ctx, stored.ID) {
			if err != nil {
				break // it is another machine's, or the failure is reported when the session is extended
			}
			if stored.Learned != 0 && event.EndTime > stored.Learned {
				event.Output = "" // the call was still running
			}
			if !stored.has(event) || !e.Redactor.HasKnownValue(event) {
				continue
			}

			published, err := redacted(ctx, earlier, event)
			if err != nil {
				return nil, err
			}
			if e.Redactor.HasKnownValue(published) {
				leaks = append(leaks, Leak{stored.ID, event.Seq})
				break
			}
		}
	}
	return leaks, nil
}

// has reports whether an event is published.
func (p *Progress) has(event transcript.Event) bool {
	isHeldBack := func(open openEvent) bool { return open.Seq == event.Seq && open.Size == 0 }
	isReached := func(c chunk) bool { return c.Reached.Seq >= event.Seq }
	isOpen := func(open openEvent) bool { return open.Seq == event.Seq }

	if slices.ContainsFunc(p.Open, isHeldBack) {
		return false
	}
	return slices.ContainsFunc(p.Chunks, isReached) || slices.ContainsFunc(p.Open, isOpen)
}
