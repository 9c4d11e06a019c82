package cilog

import "strings"

func bunMarks() []mark {
	const test = `(.+?)(?: \(attempt \d+\))?(?: \[[\d.]+m?s\])?$`
	return []mark{
		after(test, bunFailed, "(fail) "),
		after(`(.+) \[[\d.]+m?s\]$`, bunFailed, "✗ "),
		after(`(.+?) \(attempt \d+\)`, testFlaky, "(pass) "),
		after(``, sectionEnds, "(pass) ", "(skip) ", "(todo) "),
		afterNumber(` tests? failed:$`, sectionEnds),
		after(`$`, toolPassed, "0 fail"),
	}
}

var quotedSource = pattern(`^\s*\d+ \|`)

// bunFailed comes after the test's output, in which each error starts with some lines of the source.
func bunFailed(r *plainReader, groups []string) bool {
	start := 0
	for i, line := range r.recent {
		isFirstQuoted := quotedSource().MatchString(line) && (i == 0 || !quotedSource().MatchString(r.recent[i-1]))
		if isFirstQuoted {
			start = i
		}
	}

	s := r.fail(groups[1])
	for _, line := range r.recent[start:] {
		if strings.TrimSpace(line) != "" {
			s.add(line)
		}
	}
	return sectionEnds(r, groups)
}
