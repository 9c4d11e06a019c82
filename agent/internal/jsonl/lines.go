// Package jsonl reads the transcripts of agents that keep one JSON value a line.
//
// A transcript may be large, compressed, damaged or still growing. [Head] and [Last] read only its ends, for the
// index. [All] and [Events] stream all of it. A line that cannot be decoded is reported, and the rest is read.
package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// Line is one line that is not blank.
type Line[T any] struct {
	Value T
	// Damage names the file, the line and the cause when the line could not be decoded. If only
	// a field had an unexpected type, Value has the fields before it; otherwise it is zero.
	Damage error
	// Joined marks a value that follows another on its line. It takes no place of its own in Seq.
	Joined bool

	path   string
	number int
	text   []byte
}

// UnknownKind is for a line of a kind that its reader does not know. It returns a cause for [DamageNote] if the
// line may hide an edit or a command, and otherwise nil.
func (l *Line[T]) UnknownKind(kind string) error {
	return l.Damaged(UnknownKind(kind, l.text))
}

// UnknownKind is [Line.UnknownKind] for a part of a line, or a row of a database.
func UnknownKind(kind string, content []byte) error {
	if !toolcall.MayHideWork(content) {
		return nil
	}
	return fmt.Errorf("%.60q is %w", kind, errUnknown)
}

var errUnknown = errors.New("a kind of record that provenance does not know, and may hide an edit or a command")

// Damaged names the line's place before a fault that only its reader can see. It is nil if cause is.
func (l *Line[T]) Damaged(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%s:%d: %w", l.path, l.number, cause)
}

// DamageNote is the event that stands for a damaged line.
func DamageNote(seq, time int64, damage error) transcript.Event {
	return transcript.Event{
		Seq: seq, Time: time, Kind: transcript.Note, Text: damage.Error(),
		Failed: true, Unknown: errors.Is(damage, errUnknown),
	}
}

// Head streams the lines that end within the first limit bytes of a file.
// It passes over a last line that the agent is still writing. An error ends the stream.
// A line that starts with one of unwanted is not decoded.
func Head[T any](file *File, limit int64, unwanted ...string) iter.Seq2[Line[T], error] {
	return func(yield func(Line[T], error) bool) {
		var lines []Line[T]
		for raw, err := range rawLines(file, limit) {
			if err != nil {
				yield(Line[T]{}, err)
				return
			}
			if slices.ContainsFunc(unwanted, raw.startsWith) {
				continue
			}

			lines = appendDecoded(lines[:0], file.Path, raw)
			for _, line := range lines {
				if !yield(line, nil) {
					return
				}
			}
		}
	}
}

// appendDecoded appends a line's value, or its values: two processes that write to one file may
// leave no line break between their rows.
func appendDecoded[T any](lines []Line[T], path string, raw rawLine) []Line[T] {
	first := len(lines)
	lines = appendRow(lines, path, raw)
	if len(lines) == first || lines[first].Damage == nil {
		return lines
	}

	rows := rowsIn(raw.text)
	if len(rows) < 2 {
		return lines
	}

	lines = lines[:first]
	for _, raw.text = range rows {
		lines = appendRow(lines, path, raw)
	}
	for i := first + 1; i < len(lines); i++ {
		lines[i].Joined = true
	}
	return lines
}

// rowsIn splits text after each whole object. What is left over is the last row.
func rowsIn(text []byte) (rows [][]byte) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient)
	start := int64(0)
	for decoder.PeekKind() == '{' && decoder.SkipValue() == nil {
		rows = append(rows, text[start:decoder.InputOffset()])
		start = decoder.InputOffset()
	}

	if rest := text[start:]; len(rest) > 0 {
		rows = append(rows, rest)
	}
	return rows
}

// appendRow appends one value, or nothing for a row that the agent is still writing.
func appendRow[T any](lines []Line[T], path string, raw rawLine) []Line[T] {
	// A value is large, so it is decoded in its place.
	lines = append(lines, Line[T]{path: path, number: raw.number, text: raw.text})
	line := &lines[len(lines)-1]

	err := errLineTooLong
	if !raw.tooLong {
		err = Unmarshal(raw.text, &line.Value)
	}
	if err == nil {
		return lines
	}
	if raw.unterminated && errors.Is(err, io.ErrUnexpectedEOF) {
		return lines[:len(lines)-1]
	}

	if isWellFormed := errors.As(err, new(*json.SemanticError)); !isWellFormed {
		line.Value = *new(T)
	}
	line.Damage = line.Damaged(err)
	return lines
}

// Rewrap returns a line with another value in the same place.
func Rewrap[T, U any](line Line[T], value U) Line[U] {
	return Line[U]{value, line.Damage, line.Joined, line.path, line.number, line.text}
}
