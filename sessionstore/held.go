package sessionstore

import (
	"iter"
	"sync"
	"sync/atomic"

	"provenance/transcript"
)

// HoldEvents makes [Store.Events] read each version of a transcript once, until release is called. It is for work
// that goes over the same sessions several times. What does not fit in about maxBytes of memory is read each time.
func (s *Store) HoldEvents(maxBytes int64) (release func()) {
	held := new(heldEvents)
	held.room.Store(maxBytes)

	s.held.Store(held)
	return func() { s.held.CompareAndSwap(held, nil) }
}

// heldEvents has the transcripts that have been read to their end. A nil one holds nothing.
type heldEvents struct {
	byStamp sync.Map
	room    atomic.Int64
}

// or streams the events that are held for a stamp, or else those of read.
func (h *heldEvents) or(stamp int64, read iter.Seq2[transcript.Event, error]) iter.Seq2[transcript.Event, error] {
	if h == nil {
		return read
	}

	return func(yield func(transcript.Event, error) bool) {
		events, isHeld := h.byStamp.Load(stamp)
		if !isHeld {
			h.keep(stamp, read, yield)
			return
		}

		for _, event := range events.([]*transcript.Event) {
			if !yield(*event, nil) {
				return
			}
		}
	}
}

func (h *heldEvents) keep(stamp int64, read iter.Seq2[transcript.Event, error], yield func(transcript.Event, error) bool) {
	var events []*transcript.Event
	fits := true
	for event, err := range read {
		if !yield(event, err) || err != nil {
			return
		}

		if fits = h.room.Add(-int64(event.RoughSize())) >= 0; fits {
			events = append(events, new(event))
		} else {
			events = nil
		}
	}

	if fits {
		h.byStamp.Store(stamp, events)
	}
}
