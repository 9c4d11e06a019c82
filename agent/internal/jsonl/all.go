package jsonl

import (
	"fmt"
	"iter"
	"math"
	"sync"
)

const (
	maxTranscript = 2 << 30
	batchBytes    = 128 << 10
	// aheadBytes keeps memory flat: after a line longer than this, nothing more is read until it is used.
	aheadBytes = 1 << 20
)

// allLines refuses a plain file that is too large at once, and a compressed one when it proves to be.
func allLines(file *File) iter.Seq2[rawLine, error] {
	return func(yield func(rawLine, error) bool) {
		var unpacked int64
		for raw, err := range rawLines(file, math.MaxInt64) {
			if unpacked += int64(len(raw.text)); max(file.size, unpacked) > maxTranscript {
				err = fmt.Errorf("%s: larger than the limit of %d GiB", file.Path, maxTranscript>>30)
			}
			if !yield(raw, err) || err != nil {
				return
			}
		}
	}
}

// batch is a run of lines that one goroutine decodes.
type batch[T any] struct {
	text     []byte
	raw      []rawLine
	lines    []Line[T]
	decoding sync.WaitGroup
}

func (b *batch[T]) add(raw rawLine) {
	start := len(b.text)
	b.text = append(b.text, raw.text...)
	raw.text = b.text[start:]
	b.raw = append(b.raw, raw)
}

func (b *batch[T]) start(path string) {
	b.decoding.Go(func() {
		for _, raw := range b.raw {
			b.lines = appendDecoded(b.lines, path, raw)
		}
	})
}

// finish yields the lines, and leaves the batch empty for another use.
func (b *batch[T]) finish(yield func(Line[T], error) bool) bool {
	b.decoding.Wait()
	for _, line := range b.lines {
		if !yield(line, nil) {
			return false
		}
	}
	clear(b.lines)
	clear(b.raw)
	b.text, b.raw, b.lines = b.text[:0], b.raw[:0], b.lines[:0]
	return true
}

// All is [Head] for a caller that wants every line. Decoding is most of the work, so all cores do it.
func All[T any](file *File) iter.Seq2[Line[T], error] {
	return func(yield func(Line[T], error) bool) {
		var started []*batch[T]
		var failure error
		filling, ahead := new(batch[T]), 0
		for raw, err := range allLines(file) {
			if failure = err; err != nil {
				break
			}
			if filling.add(raw); len(filling.text) < batchBytes {
				continue
			}
			filling.start(file.Path)
			started, ahead = append(started, filling), ahead+len(filling.text)
			for filling = new(batch[T]); ahead > aheadBytes; started = started[1:] {
				filling, ahead = started[0], ahead-len(started[0].text)
				if !filling.finish(yield) {
					return
				}
			}
		}
		filling.start(file.Path)
		for _, b := range append(started, filling) {
			if !b.finish(yield) {
				return
			}
		}
		if failure != nil {
			yield(Line[T]{}, failure)
		}
	}
}
