package jsonl

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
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
		for line, err := range readAll[T](file) {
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
	for size := int64(2 << 10); ; size *= 8 {
		start := max(0, file.size-min(size, limit))
		tail := make([]byte, file.size-start)
		if _, err := file.opened.ReadAt(tail, start); err != nil && !errors.Is(err, io.EOF) {
			return found, err
		}
		for len(tail) > 0 {
			newline := bytes.LastIndexByte(tail, '\n')
			if newline < 0 && start > 0 {
				break // the line begins before this window
			}
			var value T
			if text := trim(tail[newline+1:]); len(text) > 0 && Unmarshal(text, &value) == nil && wanted(value) {
				return value, nil
			}
			tail = tail[:max(newline, 0)]
		}
		if start == 0 || size >= limit {
			return found, nil
		}
	}
}
