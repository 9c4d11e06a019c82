package report

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Wrap breaks the lines of a text that are wider than the terminal, between words only. What follows a
// break stands under the line's last column, as for a flag and its description, or else under its start.
func (t Terminal) Wrap(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, t.wrap(line, t.hangingIndent(line), "")...)
	}
	return strings.Join(lines, "\n")
}

// hangingIndent returns the column after a line's last wide gap that leaves half of the terminal free.
func (t Terminal) hangingIndent(line string) int {
	start := ansi.Strip(ansi.Truncate(line, t.Width/2, ""))
	gap := strings.LastIndex(start, "  ")
	if gap < 0 {
		return 0
	}
	return ansi.StringWidth(start[:gap+2])
}

// wrap breaks a line at spaces. It indents each part but the first, and ends each but the last with a mark.
//
// A hyphen is no place to break, since ids, flags and paths must stay fit to copy. A word that is too
// long for its indent moves left, and one that is wider than the terminal is left to the terminal.
func (t Terminal) wrap(line string, indent int, mark string) []string {
	line = strings.TrimRight(line, " ")
	if t.Width == 0 || ansi.StringWidth(line) <= t.Width {
		return []string{line}
	}

	var lines []string
	var current strings.Builder
	used := 0
	words := strings.SplitAfter(line, " ")
	for i, word := range words {
		needed := ansi.StringWidth(strings.TrimSuffix(word, " "))
		if isLast := i == len(words)-1; !isLast {
			needed += len(mark)
		}

		overflows := word != " " && used+needed > t.Width
		if overflows {
			if done := strings.TrimRight(current.String(), " "); done != "" {
				lines = append(lines, defuse(done)+mark)
			}
			used = max(0, min(indent, t.Width-needed))
			current.Reset()
			current.WriteString(strings.Repeat(" ", used))
		}

		current.WriteString(word)
		used += ansi.StringWidth(word)
	}
	return append(lines, defuse(current.String()))
}
