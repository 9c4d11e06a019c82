package jsonl

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"slices"
)

// Last returns the last line for which wanted is true, or the zero T. Of a plain file it reads
// little more than the lines from that one on; a compressed file has to be read whole.
func Last[T any](file *File, wanted func(T) bool) (T, error) {
	return LastWithin(file, maxLine, wanted)
}

// LastWithin is [Last] for the lines that begin in the last limit bytes of a plain file.
func LastWithin[T any](file *File, limit int64, wanted func(T) bool) (T, error) {
	var found T
	if filepath.Ext(file.Path) != ".jsonl" {
		for line, err := range All[T](file) {
			if err != nil {
				return found, err
			}
			if line.Damage == nil && wanted(line.Value) {
				found = line.Value
			}
		}
		return found, nil
	}
	if err := file.open(); err != nil {
		return found, err
	}
	buffer := tails.Get().(*[tailSize]byte)
	defer tails.Put(buffer)

	for size := int64(2 << 10); ; size *= 8 {
		start := max(0, file.size-min(size, limit))
		length := int(file.size - start)
		tail := slices.Grow(buffer[:0], length)[:length]
		read, err := file.opened.ReadAt(tail, start)
		if err != nil && !errors.Is(err, io.EOF) {
			return found, err
		}
		tail = tail[:read] // the file may have shrunk, and the rest of the buffer is another's

		for len(tail) > 0 {
			newline := bytes.LastIndexByte(tail, '\n')
			if newline < 0 && start > 0 {
				break // the line begins before this window
			}
			for _, line := range slices.Backward(decodeAlone[T](tail[newline+1:])) {
				if line.Damage == nil && wanted(line.Value) {
					return line.Value, nil
				}
			}
			tail = tail[:max(newline, 0)]
		}
		if start == 0 || size >= limit {
			return found, nil
		}
	}
}

// decodeAlone decodes a line whose place in its file is not known.
func decodeAlone[T any](text []byte) []Line[T] {
	if text = trim(text); len(text) == 0 {
		return nil
	}
	return appendDecoded[T](nil, "", rawLine{text: text})
}

// LastTime returns the last "timestamp" that a line of the file has, or zero.
func LastTime(file *File) (int64, error) {
	type timed struct {
		Timestamp Millis `json:"timestamp"`
	}
	last, err := Last(file, func(line timed) bool { return line.Timestamp != 0 })
	return int64(last.Timestamp), err
}
