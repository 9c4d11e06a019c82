package cilog

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A splitter ends a line at LF, CRLF or the lone CR of a progress bar, and cuts long lines.
type splitter struct {
	// long counts the lines that were cut, and skipping is true within the rest of one.
	long     int
	skipping bool
	// afterCR is true if the last line ended with a CR, so that an LF now ends no line.
	afterCR bool
}

func (s *splitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	// A scanner that is at the end of its input stops at the first call that returns no line.
	for advance < len(data) {
		rest := data[advance:]
		end := lineEnd(rest)
		ended := end < len(rest)
		needsMoreData := !ended && !atEOF && end <= maxLineBytes
		if needsMoreData {
			break
		}

		isRestOfCRLF := s.afterCR && end == 0
		skip := s.skipping || isRestOfCRLF
		s.skipping = !ended
		s.afterCR = ended && rest[end] == '\r'
		advance += min(end+1, len(rest))
		if skip {
			continue
		}

		if end > maxLineBytes {
			s.long++
			return advance, []byte(Cut(string(rest[:end]), maxLineBytes)), nil
		}
		return advance, rest[:end], nil
	}
	return advance, nil, nil
}

// lineEnd returns the index of the first CR or LF, or else the length.
func lineEnd(data []byte) int {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	if cr := bytes.IndexByte(data[:end], '\r'); cr >= 0 {
		return cr
	}
	return end
}

// Cut returns at most about limit bytes of text. It cuts between words, since half a secret
// would no longer be recognised, and so not redacted.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}

	head := strings.ToValidUTF8(text[:limit], "")
	return strings.TrimRightFunc(head, func(r rune) bool { return r > ' ' && r < utf8.RuneSelf }) + "…"
}
