package codex

import (
	"context"
	"errors"
	"iter"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Events streams a thread. Each line takes one place in Seq.
func (a *source) Events(ctx context.Context, path string) iter.Seq2[transcript.Event, error] {
	if !followsRevert(path) {
		return a.history(ctx, path, 0)
	}

	// A turn that was taken back still ran its commands, so the rollouts are read whole, one after the other.
	return func(yield func(transcript.Event, error) bool) {
		var last int64
		for i, rollout := range a.rolloutsUpTo(path) {
			events := a.history(ctx, rollout, 0)
			if i > 0 {
				events = afterRevert(ctx, rollout, last)
			}

			for event, err := range events {
				last = event.Seq
				if !yield(event, err) || err != nil {
					return
				}
			}
		}
	}
}

// afterRevert streams a rollout's own events, numbered on from last.
func afterRevert(ctx context.Context, path string, last int64) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		h, err := readHeader(path)
		if errors.Is(err, sessionstore.ErrNotSession) {
			return
		}

		const text = "Went back to an earlier turn."
		note := transcript.Event{Seq: last + 1, Time: int64(h.Timestamp), Kind: transcript.Note, Text: text}
		if !yield(note, err) || err != nil {
			return
		}

		// Whatever the thread inherited is in its first rollout.
		h.ForkedFrom = ""
		h.OwnHistoryStart = 0
		h.Base.End = uint32(last)
		ownEvents(ctx, path, h)(yield)
	}
}

// history streams a rollout, after the part of another that it inherits.
func (a *source) history(ctx context.Context, path string, depth int) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		h, err := readHeader(path)
		if errors.Is(err, sessionstore.ErrNotSession) {
			return
		} else if err != nil {
			yield(transcript.Event{}, err)
			return
		}

		if h.Base.End > 0 && !a.yieldInherited(ctx, path, h, depth, yield) {
			return
		}
		ownEvents(ctx, path, h)(yield)
	}
}

func ownEvents(ctx context.Context, path string, h header) iter.Seq2[transcript.Event, error] {
	newReader := func(queue *toolcall.Queue) func(*jsonl.Line[entry]) {
		r := &reader{queue: queue, position: position{header: h}, workplace: h.workplace()}
		return r.read
	}
	if !h.bare {
		return jsonl.Events(ctx, path, newReader)
	}

	return jsonl.Events(ctx, path, func(queue *toolcall.Queue) func(*jsonl.Line[payload]) {
		read := newReader(queue)
		return func(line *jsonl.Line[payload]) { read(new(enclose(*line))) }
	})
}

// yieldInherited yields the events that a fork has in its source's file, and reports whether to go on.
func (a *source) yieldInherited(
	ctx context.Context, path string, fork header, depth int, yield func(transcript.Event, error) bool,
) bool {
	end := int64(fork.Base.End)
	source := a.find(fork.Base.Thread)
	isCircle := source == path || depth == maxDepth
	if source == "" || isCircle {
		text := "The history before this fork is in session " + fork.Base.Thread + ", which cannot be found."
		note := transcript.Event{Seq: end, Time: int64(fork.Timestamp), Kind: transcript.Note, Text: text, Copied: true}
		return yield(note, nil)
	}

	for event, err := range a.history(ctx, source, depth+1) {
		if event.Seq > end {
			break
		}

		event.Copied = true
		if !yield(event, err) || err != nil {
			return false
		}
	}
	return true
}
