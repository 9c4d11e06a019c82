package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// abridge keeps the head and the tail of many lines, and the start of a long one.
func abridge(lines []string, keep int) []string {
	const longestLine = 600
	lines = slices.Clone(lines)
	if left := len(lines) - keep; left > 1 {
		lines = slices.Replace(lines, keep/2, keep/2+left, fmt.Sprintf("… %d lines left out", left))
	}
	for i, line := range lines {
		lines[i] = beginning(line, longestLine)
	}
	return lines
}

// linesOf splits text, of which blank lines at either end say nothing.
func linesOf(text string) []string {
	if text = strings.Trim(text, "\n"); text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// paragraphs is linesOf for prose, whose lines may be long.
func paragraphs(text string, width int) []string { return linesOf(ansi.Wrap(text, width, "")) }

// clip returns untrusted text on one line of at most width columns.
func clip(text string, width int) string { return ansi.Truncate(Line(text), width, "…") }

// beginning keeps at most size bytes of text, and no half of a character.
func beginning(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}

// ending is clip for a text whose end matters most.
func ending(text string, width int) string {
	text = Line(text)
	if excess := ansi.StringWidth(text) - width; excess > 0 {
		return ansi.TruncateLeft(text, excess+1, "…")
	}
	return text
}
