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

// margin is what CI systems and task runners put before a tool's own line.
var margin = sync.OnceValue(func() *regexp.Regexp {
	const (
		jobAndStep = `(?:[^\t]+\t[^\t]+\t\x{FEFF}?)?` // gh run view --log
		time       = `\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?: \d\d[OE]\+?)?(?: |$)`
		buildKit   = `#\d+ \d+\.\d+(?: |$)`
		compose    = `[\w.-]+[-_]\d+ +\|(?: |$)`
		turbo      = `[\w@/.-]+:(?:test|build|lint|typecheck):(?: |$)`
	)
	return regexp.MustCompile(`^(?:` + jobAndStep + time + `)?(?:` + buildKit + `|` + compose + `|` + turbo + `)?(?:##\[(?:error|warning)\])?`)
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
	if strings.ContainsAny(line, ":#|") {
		line = line[len(margin().FindString(line)):]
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
