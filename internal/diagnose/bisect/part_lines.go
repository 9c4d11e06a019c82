package bisect

import (
	"slices"
	"strings"
)

func linesOf(hunks []part) []part {
	var lines []part
	for _, hunk := range hunks {
		lines = append(lines, hunk.byLine()...)
	}
	return lines
}

// byLine splits a hunk into single lines: removed, added, or replaced by the added line that is most like it.
func (p part) byLine() []part {
	const mostLines = 500
	if p.isFile || p.size() > mostLines {
		return []part{p}
	}

	var parts []part
	for rest := p; rest.size() > 0; {
		removed := rest.removedLines()
		added := rest.addedLines()

		// The first lines of both sides are a pair, unless one of them stands alone.
		first := part{
			file:    p.file,
			removed: span{rest.removed.start, rest.removed.start + 1},
			added:   span{rest.added.start, rest.added.start + 1},
		}
		if isUnpaired(added, removed) {
			first.removed.end--
		} else if isUnpaired(removed, added) {
			first.added.end--
		}

		parts = append(parts, first)
		rest.removed.start = first.removed.end
		rest.added.start = first.added.end
	}
	return parts
}

// isUnpaired reports whether the first of lines has no counterpart in others. That takes lines to spare,
// and a later one among them that is more like the first of others.
func isUnpaired(lines, others []string) bool {
	spare := len(lines) - len(others)
	if spare <= 0 || len(others) == 0 {
		return spare > 0
	}

	first := likeness(lines[0], others[0])
	return slices.ContainsFunc(lines[1:spare+1], func(later string) bool { return likeness(later, others[0]) > first })
}

// likeness counts the bytes that two lines share at their start and at their end.
func likeness(a, b string) int {
	a = strings.TrimSpace(a)
	b = strings.TrimSpace(b)
	shorter := min(len(a), len(b))

	var start, end int
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}
