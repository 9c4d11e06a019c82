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

// usageOnly is the kind of an event that carries a response's usage until it is added to the event before.
const usageOnly transcript.Kind = "usage"

// Events streams a rollout, after the part of its source that a fork inherits. Each line takes one place in Seq.
func (a *Agent) Events(ctx context.Context, path string) iter.Seq2[transcript.Event, error] {
	return a.history(ctx, path, 0)
}

func (a *Agent) history(ctx context.Context, path string, depth int) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		h, err := readHeader(path)
		if errors.Is(err, sessionstore.ErrNotSession) {
			return
		} else if err != nil {
			yield(transcript.Event{}, err)
			return
		}

		if h.Base.End > 0 && !a.yieldInherited(ctx, h, depth, yield) {
			return
		}
		foldUsage(ownEvents(ctx, path, h))(yield)
	}
}

func ownEvents(ctx context.Context, path string, h header) iter.Seq2[transcript.Event, error] {
	newReader := func(queue *toolcall.Queue) func(*jsonl.Line[entry]) {
		r := &reader{queue: queue, position: position{header: h}, directory: h.Directory}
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
func (a *Agent) yieldInherited(
	ctx context.Context, fork header, depth int, yield func(transcript.Event, error) bool,
) bool {
	end := int64(fork.Base.End)
	source := a.find(fork.Base.Thread)
	isCircle := fork.Base.Thread == fork.ID || depth == maxDepth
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

// foldUsage is needed because Codex counts a response's tokens only after the response and its results.
func foldUsage(events iter.Seq2[transcript.Event, error]) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		var previous transcript.Event
		for event, err := range events {
			if event.Kind == usageOnly {
				previous.Usage = previous.Usage.Add(event.Usage)
				continue
			}

			if previous.Kind != "" && !yield(previous, nil) {
				return
			}
			if err != nil {
				yield(event, err)
				return
			}
			previous = event
		}

		if previous.Kind != "" {
			yield(previous, nil)
		}
	}
}
