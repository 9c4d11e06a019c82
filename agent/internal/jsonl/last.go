package jsonl

import (
	"bytes"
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
	if isCompressed := filepath.Ext(file.Path) != ".jsonl"; isCompressed {
		return lastOfAll(file, wanted)
	}

	buffer := tails.Get().(*[tailSize]byte)
	defer tails.Put(buffer)

	// The wanted line is nearly always the very last, so the window starts small.
	for window := int64(2 << 10); ; window *= 8 {
		tail, err := file.tail(buffer[:], min(window, limit))
		if err != nil {
			return *new(T), err
		}

		isWholeFile := min(window, limit) >= file.size
		if !isWholeFile {
			_, tail, _ = bytes.Cut(tail, []byte("\n")) // the first line began before the window
		}

		if value, found := lastIn(tail, wanted); found || isWholeFile || window >= limit {
			return value, nil
		}
	}
}

func lastOfAll[T any](file *File, wanted func(T) bool) (T, error) {
	var last T
	for line, err := range All[T](file) {
		if err != nil {
			return last, err
		}
		if line.Damage == nil && wanted(line.Value) {
			last = line.Value
		}
	}
	return last, nil
}

// lastIn decodes the lines of a text from its end, until one is wanted.
func lastIn[T any](text []byte, wanted func(T) bool) (value T, found bool) {
	for len(text) > 0 {
		newline := bytes.LastIndexByte(text, '\n')
		for _, line := range slices.Backward(decodeAlone[T](text[newline+1:])) {
			if line.Damage == nil && wanted(line.Value) {
				return line.Value, true
			}
		}
		text = text[:max(newline, 0)]
	}
	return value, false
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
