// Package jsonl reads the transcripts of agents that keep one JSON value a line.
package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"provenance/transcript"
)

// maxLine is the longest line that is decoded. A longer one is reported and stepped over.
const maxLine = 64 << 20

var errLineTooLong = fmt.Errorf("longer than the limit of %d MiB", maxLine>>20)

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
}

// Damaged names the line's place before a fault that only its reader can see. It is nil if cause is.
func (l Line[T]) Damaged(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%s:%d: %w", l.path, l.number, cause)
}

// DamageNote is the event that stands for a damaged line.
func DamageNote(seq, time int64, damage error) transcript.Event {
	return transcript.Event{Seq: seq, Time: time, Kind: transcript.Note, Failed: true, Text: damage.Error()}
}

// Raw is a JSON value that is decoded later, or not at all.
type Raw = jsontext.Value

var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Unmarshal decodes JSON as JavaScript writes it, lone surrogates included.
func Unmarshal(data []byte, value any) error { return json.Unmarshal(data, value, lenient) }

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
			if slices.ContainsFunc(unwanted, func(start string) bool { return bytes.HasPrefix(raw.text, []byte(start)) }) {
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

// rawLine is a line that is not blank, not yet decoded.
type rawLine struct {
	number int
	text   []byte
	// unterminated is true of a last line without a line break.
	unterminated, tooLong bool
}

// rawLines yields lines whose text is valid until the next one.
func rawLines(file *File, limit int64) iter.Seq2[rawLine, error] {
	return func(yield func(rawLine, error) bool) {
		content, err := file.content()
		if err != nil {
			yield(rawLine{}, err)
			return
		}
		lines := splitters.Get().(*splitter)
		defer splitters.Put(lines)
		lines.reader.Reset(io.LimitReader(content, limit))
		for number, last := 1, false; !last; number++ {
			text, err := lines.next()
			last = errors.Is(err, io.EOF)
			raw := rawLine{number, trim(text), last, errors.Is(err, errLineTooLong)}
			if err != nil && !last && !raw.tooLong {
				yield(rawLine{}, fmt.Errorf("%s:%d: %w", file.Path, number, err))
				return
			}
			if (len(raw.text) > 0 || raw.tooLong) && !yield(raw, nil) {
				return
			}
		}
	}
}

// appendDecoded appends a line's value, or its values: two processes that write to one file may
// leave no line break between their rows.
func appendDecoded[T any](lines []Line[T], path string, raw rawLine) []Line[T] {
	line, whole := decode[T](path, raw)
	if !whole {
		return lines
	}

	var rows [][]byte
	if line.Damage != nil {
		rows = rowsIn(raw.text)
	}
	if len(rows) < 2 {
		return append(lines, line)
	}

	for i, row := range rows {
		raw.text = row
		if line, whole := decode[T](path, raw); whole {
			line.Joined = i > 0
			lines = append(lines, line)
		}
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

// decode's whole is false for a line that the agent is still writing.
func decode[T any](path string, raw rawLine) (line Line[T], whole bool) {
	line = Line[T]{path: path, number: raw.number}
	err := errLineTooLong
	if !raw.tooLong {
		err = Unmarshal(raw.text, &line.Value)
	}
	if err == nil || raw.unterminated && errors.Is(err, io.ErrUnexpectedEOF) {
		return line, err == nil
	}
	if !errors.As(err, new(*json.SemanticError)) {
		line.Value = *new(T)
	}
	line.Damage = line.Damaged(err)
	return line, true
}

func trim(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
}

// splitter cuts a stream into lines of any length. bufio.Scanner could not go on after one that is too long.
type splitter struct {
	reader *bufio.Reader
	long   []byte
}

// An index opens thousands of files a second, so the buffers are reused.
var splitters = sync.Pool{New: func() any { return &splitter{reader: bufio.NewReaderSize(nil, 16<<10)} }}

// next returns a line that is valid until the next call. With the last one comes io.EOF.
func (s *splitter) next() ([]byte, error) {
	part, err := s.reader.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return part, err
	}
	s.long = append(s.long[:0], part...)
	for errors.Is(err, bufio.ErrBufferFull) {
		if part, err = s.reader.ReadSlice('\n'); len(s.long) <= maxLine {
			s.long = append(s.long, part...)
		}
	}
	if len(s.long) > maxLine {
		return nil, errLineTooLong
	}
	return s.long, err
}
