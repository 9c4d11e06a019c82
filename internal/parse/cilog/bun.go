package cilog

import (
	"strings"

	"provenance/internal/base/lazy"
)

func bunMarks() []mark {
	const test = `(.+?)(?: \(attempt \d+\))?(?: \[[\d.]+m?s\])?$`
	return []mark{
		prefixed(test, bunFailed, "(fail) "),
		prefixed(`(.+) \[[\d.]+m?s\]$`, bunFailed, "✗ "),
		prefixed(`(.+?) \(attempt \d+\)`, testFlaky, "(pass) "),
		prefixed(``, sectionEnds, "(pass) ", "(skip) ", "(todo) "),
		numbered(` tests? failed:$`, sectionEnds),
		prefixed(`$`, toolPassed, "0 fail"),
	}
}

var quotedSource = lazy.Regexp(`^\s*\d+ \|`)

// bunFailed comes after the test's output, in which each error starts with some lines of the source.
func bunFailed(r *plainReader, groups []string) bool {
	start := 0
	wasQuoted := false
	for i, line := range r.recent {
		isQuoted := quotedSource().MatchString(line)
		if isQuoted && !wasQuoted {
			start = i
		}
		wasQuoted = isQuoted
	}

	s := r.fail(groups[1])
	for _, line := range r.recent[start:] {
		if strings.TrimSpace(line) != "" {
			s.add(line)
		}
	}
	return sectionEnds(r, groups)
}
