package jsonl

import (
	"context"
	"iter"

	"provenance/transcript"
)

// A call that never gets its result must not hold back the rest of the transcript.
const (
	maxHeldEvents = 512
	maxHeldBytes  = 16 << 20
)

// Queue keeps events in order while calls wait for results that later lines bring.
type Queue struct {
	held []*transcript.Event
	// abandoned counts the events at the front that wait no longer.
	abandoned int
}

// Add appends an event. A call without an EndTime is held until it gets one through [Queue.Call].
func (q *Queue) Add(event transcript.Event) { q.held = append(q.held, &event) }

// Call returns the held call with the given id, to be completed, or nil.
func (q *Queue) Call(id string) *transcript.Event {
	for _, event := range q.held {
		if event.Running() && event.CallID == id {
			return event
		}
	}
	return nil
}

// Abandon gives up on the results of all calls so far, as when the model begins its next turn.
func (q *Queue) Abandon() { q.abandoned = len(q.held) }

func (q *Queue) release(yield func(transcript.Event, error) bool) bool {
	for len(q.held) > 0 && (q.abandoned > 0 || !q.held[0].Running() || q.overfull()) {
		event := q.held[0]
		q.held[0], q.held, q.abandoned = nil, q.held[1:], max(q.abandoned-1, 0)
		if !yield(*event, nil) {
			return false
		}
	}
	return true
}

func (q *Queue) overfull() bool {
	size := 0
	for _, event := range q.held {
		size += len(event.Text) + len(event.Output)
	}
	return len(q.held) > maxHeldEvents || size > maxHeldBytes
}

// Events streams the events that an agent's reader puts in the queue for each line of a file.
// newReader is called once for each pass over the stream.
func Events[T any](ctx context.Context, path string, newReader func(*Queue) func(Line[T])) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		var queue Queue
		read := newReader(&queue)
		file := &File{Path: path}
		defer file.Close()
		for line, err := range readAll[T](file) {
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				yield(transcript.Event{}, err)
				return
			}
			if read(line); !queue.release(yield) {
				return
			}
		}
		queue.Abandon()
		queue.release(yield)
	}
}
