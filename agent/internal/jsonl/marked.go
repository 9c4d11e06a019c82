package jsonl

import (
	"bytes"
	"iter"
	"slices"
	"sync"
)

const tailSize = 64 << 10

// tails has the buffers for the ends of files.
var tails = sync.Pool{New: func() any { return new([tailSize]byte) }}

// Marked returns, in order, the lines that hold marker among the last 64 KiB of a plain file.
// It decodes no other line, so it suits a kind of line that most files do not have.
func Marked[T any](file *File, marker string) ([]T, error) {
	buffer := tails.Get().(*[tailSize]byte)
	defer tails.Put(buffer)

	tail, err := file.tail(buffer[:], tailSize)
	if err != nil {
		return nil, err
	}

	var found []T
	for line := range bytes.Lines(tail) {
		if !bytes.Contains(line, []byte(marker)) {
			continue
		}
		for _, row := range decodeAlone[T](line) {
			if row.Damage == nil {
				found = append(found, row.Value)
			}
		}
	}
	return found, nil
}

// Containing streams the sound lines of a whole file that hold one of the markers, and decodes no other.
func Containing[T any](file *File, markers ...string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for raw, err := range allLines(file) {
			if err != nil {
				yield(*new(T), err)
				return
			}

			isIn := func(marker string) bool { return bytes.Contains(raw.text, []byte(marker)) }
			if !slices.ContainsFunc(markers, isIn) {
				continue
			}
			for _, line := range appendDecoded[T](nil, file.Path, raw) {
				if line.Damage == nil && !yield(line.Value, nil) {
					return
				}
			}
		}
	}
}
