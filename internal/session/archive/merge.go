package archive

import (
	"context"
	"iter"

	"provenance/internal/base/files"
	"provenance/sessionstore"
	"provenance/transcript"
)

// An agent may overwrite a transcript with only its newest turn, or a crash may cut it short.
// The session is then all that the copy has, and all that the original has gained since.

type events = iter.Seq2[transcript.Event, error]

// eventsOf reads the copy of a session.
func (a Archive) eventsOf(ctx context.Context, agent sessionstore.Source, m member) events {
	return a.eventsAt(ctx, agent, a.path(m.Files[0].Name))
}

// eventsAt reads a copy of either kind, or an original.
func (a Archive) eventsAt(ctx context.Context, agent sessionstore.Source, locator string) events {
	if files.IsWithin(a.path(eventsDir), locator) {
		return storedEvents(ctx, locator)
	}
	return agent.Events(ctx, locator)
}

// hasOnlyGrown reports whether the original at locator still starts with every byte that was copied.
func (m member) hasOnlyGrown(locator string) bool {
	return m.Files[0].Name == copyName(locator) && m.Files[0].Content.isStartOf(locator)
}

// hasLostEvents reports whether the original at locator lacks something that its copy has.
func (a Archive) hasLostEvents(ctx context.Context, agent sessionstore.Source, m member, locator string) (lost bool) {
	if m.hasOnlyGrown(locator) {
		return false
	}

	for range merge(a.eventsOf(ctx, agent, m), agent.Events(ctx, locator), func() { lost = true }) {
		if lost {
			break
		}
	}
	return lost
}

// eventKey names an event whatever its place in the transcript. A call's time may move until it starts to run.
type eventKey struct {
	kind   transcript.Kind
	callID string
	time   int64
}

func keyOf(event transcript.Event) eventKey {
	if event.CallID != "" {
		return eventKey{kind: event.Kind, callID: event.CallID}
	}
	return eventKey{kind: event.Kind, time: event.Time}
}

// cursor is a stream of events with the next one in view.
type cursor struct {
	pull  func() (transcript.Event, error, bool)
	event transcript.Event
	ok    bool
	err   error
}

// take returns the event in view, and moves on.
func (c *cursor) take() transcript.Event {
	taken := c.event
	c.event, c.err, c.ok = c.pull()
	c.ok = c.ok && c.err == nil
	return taken
}

// merge yields the original's events, and between them those that only the copy has, for each of which it calls
// onRestored. While nothing is lost, the events are the original's own. A damaged copy adds as much as can be read.
func merge(copied, original events, onRestored func()) events {
	return func(yield func(transcript.Event, error) bool) {
		var old, now cursor
		var stopOld, stopNow func()
		old.pull, stopOld = iter.Pull2(copied)
		defer stopOld()
		now.pull, stopNow = iter.Pull2(original)
		defer stopNow()
		old.take()
		now.take()
		onlyCopyIsReadable := old.ok && !now.ok

		// Times do not always rise, so one side may get to an event first. The other then passes over it.
		early := map[eventKey]int{}
		var lastSeq int64

		for old.ok || now.ok {
			var event transcript.Event
			switch {
			case old.ok && now.ok && keyOf(old.event) == keyOf(now.event):
				before := old.take()
				if event = now.take(); event.Running() && !before.Running() {
					event = before
					onRestored()
				}
				event.Seq = max(event.Seq, before.Seq) // a step keeps its number when those before it are lost
			case old.ok && (!now.ok || old.event.Time <= now.event.Time):
				event = old.take()
				if early[keyOf(event)]--; early[keyOf(event)] >= 0 || event.Unreadable() {
					continue
				}
				onRestored()
			default:
				event = now.take()
				if early[keyOf(event)]++; early[keyOf(event)] <= 0 {
					continue
				}
			}

			event.Seq = max(event.Seq, lastSeq+1)
			lastSeq = event.Seq
			if !yield(event, nil) {
				return
			}
		}

		if now.err != nil && !onlyCopyIsReadable {
			yield(transcript.Event{}, now.err)
		}
	}
}

// mergeRecords describes a session of which the original may have lost the start or the end.
func mergeRecords(copied member, original sessionstore.Record) sessionstore.Record {
	merged := original
	if copied.Session.Time.Created < original.Time.Created {
		merged = copied.record()
		merged.Transcript = original.Transcript
	}
	merged.Time.Updated = max(original.Time.Updated, copied.Session.Time.Updated)
	return merged
}
