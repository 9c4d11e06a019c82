package jsonl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"
)

// maxLine is the longest line that is decoded. A longer one is reported and stepped over.
const maxLine = 64 << 20

var errLineTooLong = fmt.Errorf("longer than the limit of %d MiB", maxLine>>20)

// rawLine is a line that is not blank, not yet decoded.
type rawLine struct {
	number int
	text   []byte
	// unterminated is true of a last line without a line break.
	unterminated bool
	tooLong      bool
}

func (l rawLine) startsWith(prefix string) bool { return bytes.HasPrefix(l.text, []byte(prefix)) }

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

		for number := 1; ; number++ {
			raw, err := lines.next()
			if err != nil {
				yield(rawLine{}, fmt.Errorf("%s:%d: %w", file.Path, number, err))
				return
			}

			raw.number = number
			isBlank := len(raw.text) == 0 && !raw.tooLong
			if !isBlank && !yield(raw, nil) {
				return
			}
			if raw.unterminated {
				return
			}
		}
	}
}

// trim removes white space and a byte order mark.
func trim(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
}

// splitter cuts a stream into lines of any length. bufio.Scanner could not go on after one that is too long.
type splitter struct {
	reader *bufio.Reader
	// long holds a line that does not fit in the reader's buffer.
	long []byte
}

// An index opens thousands of files a second, so the buffers are reused.
var splitters = sync.Pool{New: func() any { return &splitter{reader: bufio.NewReaderSize(nil, 16<<10)} }}

// next returns a line that is valid until the next call. The last one is unterminated, and may be empty.
func (s *splitter) next() (rawLine, error) {
	text, err := s.reader.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		text, err = s.finishLong(text)
	}

	switch {
	case len(text) > maxLine:
		return rawLine{tooLong: true}, nil
	case errors.Is(err, io.EOF):
		return rawLine{text: trim(text), unterminated: true}, nil
	default:
		return rawLine{text: trim(text)}, err
	}
}

// finishLong reads to the end of a line, but keeps little more than maxLine of it.
func (s *splitter) finishLong(start []byte) ([]byte, error) {
	s.long = append(s.long[:0], start...)
	for {
		part, err := s.reader.ReadSlice('\n')
		if len(s.long) <= maxLine {
			s.long = append(s.long, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return s.long, err
		}
	}
}
