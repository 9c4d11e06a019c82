package jsonl

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"
)

const (
	maxTranscript = 2 << 30
	batchBytes    = 128 << 10
	// aheadBytes keeps memory flat: after a line longer than this, nothing more is read until it is used.
	aheadBytes = 1 << 20
)

// All is [Head] for a caller that wants every line. Decoding is most of the work, so all cores do it.
// A line is valid until the next one.
func All[T any](file *File) iter.Seq2[*Line[T], error] {
	return func(yield func(*Line[T], error) bool) {
		batches := pipeline[T]{path: file.Path, filling: new(batch[T])}

		var failure error
		for raw, err := range allLines(file) {
			if err != nil {
				failure = err // the lines before it come first
				break
			}

			batches.filling.add(raw)
			if len(batches.filling.text) >= batchBytes && !batches.advance(aheadBytes, yield) {
				return
			}
		}

		if batches.advance(0, yield) && failure != nil {
			yield(nil, failure)
		}
	}
}

// allLines refuses a plain file that is too large at once, and a compressed one when it proves to be.
func allLines(file *File) iter.Seq2[rawLine, error] {
	return func(yield func(rawLine, error) bool) {
		var unpacked int64
		for raw, err := range rawLines(file, math.MaxInt64) {
			unpacked += int64(len(raw.text))
			if max(file.size, unpacked) > maxTranscript {
				err = fmt.Errorf("%s: larger than the limit of %d GiB", file.Path, maxTranscript>>30)
			}

			if !yield(raw, err) || err != nil {
				return
			}
		}
	}
}

// pipeline decodes batches side by side, and yields their lines in order.
type pipeline[T any] struct {
	path    string
	filling *batch[T]
	started []*batch[T]
	// ahead counts the bytes of the started batches.
	ahead int
}

// advance starts the batch that was being filled. Then it yields the oldest ones, until fewer than maxAhead bytes
// are left, or none. It returns false if yield does.
func (p *pipeline[T]) advance(maxAhead int, yield func(*Line[T], error) bool) bool {
	p.filling.start(p.path)
	p.started = append(p.started, p.filling)
	p.ahead += len(p.filling.text)
	p.filling = new(batch[T])

	for len(p.started) > 0 && p.ahead >= maxAhead {
		oldest := p.started[0]
		p.started = p.started[1:]
		p.ahead -= len(oldest.text)

		if !oldest.finish(yield) {
			return false
		}
		p.filling = oldest // for its buffers
	}
	return true
}

// batch is a run of lines that one goroutine decodes.
type batch[T any] struct {
	buffer *textBuffer
	// text starts in buffer, and may outgrow it.
	text     []byte
	raw      []rawLine
	lines    []Line[T]
	decoding sync.WaitGroup
}

// textBuffer has room for a batch's last line to reach beyond batchBytes.
type textBuffer = [batchBytes + batchBytes/2]byte

// spareTexts has the buffers of finished batches, since most transcripts are too short to use one twice.
var spareTexts = sync.Pool{New: func() any { return new(textBuffer) }}

// add copies a line, whose text is about to be overwritten.
func (b *batch[T]) add(raw rawLine) {
	if b.buffer == nil {
		b.buffer = spareTexts.Get().(*textBuffer)
		b.text = b.buffer[:0]
	}

	start := len(b.text)
	b.text = append(b.text, raw.text...)
	raw.text = b.text[start:]
	b.raw = append(b.raw, raw)
}

func (b *batch[T]) start(path string) {
	b.decoding.Go(func() {
		b.lines = slices.Grow(b.lines, len(b.raw))
		for _, raw := range b.raw {
			b.lines = appendDecoded(b.lines, path, raw)
		}
	})
}

// finish yields the lines, and leaves the batch empty for another use.
func (b *batch[T]) finish(yield func(*Line[T], error) bool) bool {
	b.decoding.Wait()
	for i := range b.lines {
		if !yield(&b.lines[i], nil) {
			return false
		}
	}

	clear(b.lines)
	clear(b.raw)
	if b.buffer != nil {
		spareTexts.Put(b.buffer)
	}
	b.buffer, b.text = nil, nil
	b.raw = b.raw[:0]
	b.lines = b.lines[:0]
	return true
}
