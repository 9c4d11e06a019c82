package jsonl

import (
	"context"
	"iter"

	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// Events streams the events that an agent's reader puts in the queue for each line of a file.
// newReader is called once for each pass over the stream.
func Events[T any](
	ctx context.Context, path string, newReader func(*toolcall.Queue) func(*Line[T]),
) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		file := &File{Path: path}
		defer file.Close()

		var queue toolcall.Queue
		read := newReader(&queue)
		for line, err := range All[T](file) {
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				if queue.Drain(yield) {
					yield(transcript.Event{}, err)
				}
				return
			}

			read(line)
			if !queue.Release(yield) {
				return
			}
		}
		queue.Drain(yield)
	}
}
