package cilog

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// A splitter ends a line at LF, CRLF or the lone CR of a progress bar, and cuts long lines.
type splitter struct {
	long     int
	skipping bool
	afterCR  bool
}

func (s *splitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	// A scanner that is at the end of its input stops at the first call that returns no line.
	for advance < len(data) {
		rest := data[advance:]
		end := bytes.IndexByte(rest, '\n')
		if end < 0 {
			end = len(rest)
		}
		if cr := bytes.IndexByte(rest[:end], '\r'); cr >= 0 {
			end = cr
		}
		ended := end < len(rest)
		if !ended && !atEOF && end <= maxLineBytes {
			break
		}
		skip := s.skipping || s.afterCR && end == 0
		s.skipping, s.afterCR = !ended, ended && rest[end] == '\r'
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

// A margin is what a CI system or a task runner puts before a tool's own line.
type margin struct {
	// sign is a part of it, which spares the pattern most lines.
	sign    string
	pattern *regexp.Regexp
}

// maxMargin keeps the patterns' work short on a long line.
const maxMargin = 160

// margins are in the order in which they may follow one another.
var margins = sync.OnceValue(func() []margin {
	return []margin{
		{"\t", regexp.MustCompile(`^[^\t]+\t[^\t]+\t\x{FEFF}?[\d-]{10}T[\d:.]+Z ?`)}, // gh run view --log
		{":", regexp.MustCompile(`^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?: \d\d[OE]\+?)?(?: |$)`)},
		{"#", regexp.MustCompile(`^#\d+ \d+\.\d+(?: |$)`)},        // docker build
		{" |", regexp.MustCompile(`^[\w.-]+[-_]\d+ +\|(?: |$)`)},  // docker compose
		{":test:", regexp.MustCompile(`^[\w@/.-]+:test:(?: |$)`)}, // turbo
		{":build:", regexp.MustCompile(`^[\w@/.-]+:build:(?: |$)`)},
		{"##[", regexp.MustCompile(`^##\[(?:error|warning)\]`)},
	}
})

// clean returns a line as the tool printed it, without colour.
func clean(line string) string {
	line = strings.ToValidUTF8(line, "\uFFFD")
	if strings.Contains(line, "\x1b") {
		// Buildkite ends its timestamps with a bell, which the standard does not allow there.
		if stamp, rest, ok := strings.Cut(line, "\a"); ok && strings.HasPrefix(stamp, "\x1b_bk;") {
			line = rest
		}
		line = ansi.Strip(line)
	}
	for _, margin := range margins() {
		if start := line[:min(len(line), maxMargin)]; strings.Contains(start, margin.sign) {
			line = line[len(margin.pattern.FindString(start)):]
		}
	}
	return strings.TrimRight(line, " \t")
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
