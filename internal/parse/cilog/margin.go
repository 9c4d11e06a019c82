package cilog

import (
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"provenance/internal/base/lazy"
)

// A margin is what a CI system or a task runner puts before a tool's own line.
type margin struct {
	// sign is a part of it, which spares the pattern most lines.
	sign string
	// The pattern's group, if it has one, names the job that printed the line.
	pattern func() *regexp.Regexp
}

// maxMargin keeps the patterns' work short on a long line.
const maxMargin = 240

// margins are in the order in which they may follow one another.
var margins = sync.OnceValue(func() []margin {
	const (
		clock = `\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?`
		// GitLab numbers the stream, and puts a plus for the space where it continues a line.
		stream = ` [0-9a-f]{2}[OE][+ ]`
	)
	return []margin{
		{"\t", lazy.Regexp(`^([^\t]+)\t[^\t]+\t\x{FEFF}?[\d-]{10}T[\d:.]+Z ?`)}, // gh run view --log
		{":", lazy.Regexp(`^` + clock + `(?:` + stream + `| \d\d[OE]$| |$)`)},
		{"#", lazy.Regexp(`^#\d+ \d+\.\d+(?: |$)`)},          // docker build
		{" |", lazy.Regexp(`^([\w.-]+[-_]\d+) +\|(?: |$)`)},  // docker compose
		{":test:", lazy.Regexp(`^([\w@/.-]+):test:(?: |$)`)}, // turbo
		{":build:", lazy.Regexp(`^([\w@/.-]+):build:(?: |$)`)},
		{"[junit", lazy.Regexp(`^ *\[junit\w*\](?: |$)`)}, // Ant
		{"[xUnit.net ", lazy.Regexp(`^\[xUnit\.net [\d:.]+\]`)},
	}
})

// caretEscape is a colour code whose escape character is spelled out, as gh does.
var caretEscape = lazy.Regexp(`\^\[\[[0-9;?]*[A-Za-z]`)

// clean returns a line as the tool printed it, without colour, and the job that its margin names.
func clean(raw string) (line, job string) {
	line = strings.ToValidUTF8(raw, "\uFFFD")
	// A log that was copied from a web page has no-break spaces.
	line = strings.ReplaceAll(line, "\u00a0", " ")

	if strings.Contains(line, "^[[") {
		line = caretEscape().ReplaceAllString(line, "")
	}
	if strings.Contains(line, "\x1b") {
		// Buildkite ends its timestamps with a bell, which the standard does not allow there.
		if stamp, rest, ok := strings.Cut(line, "\a"); ok && strings.HasPrefix(stamp, "\x1b_bk;") {
			line = rest
		}
		line = ansi.Strip(line)
	}

	for _, margin := range margins() {
		start := line[:min(len(line), maxMargin)]
		if !strings.Contains(start, margin.sign) {
			continue
		}
		if match := margin.pattern().FindStringSubmatch(start); match != nil {
			line = line[len(match[0]):]
			job += strings.Join(match[1:], "")
		}
	}
	return strings.TrimRight(line, " \t"), job
}
