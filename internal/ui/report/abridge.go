package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// firstOf returns at most limit items, and counts the rest.
func firstOf[T any](items []T, limit int) (first []T, more int) {
	first = items[:min(len(items), limit)]
	return first, len(items) - len(first)
}

// abridge keeps the head and the tail of many lines, and the start of a long one.
func abridge(lines []string, keep int) []string {
	const longestLine = 600

	lines = slices.Clone(lines)
	if excess := len(lines) - keep; excess > 1 {
		lines = slices.Replace(lines, keep/2, keep/2+excess, fmt.Sprintf("… %d lines left out", excess))
	}

	for i, line := range lines {
		lines[i] = beginning(line, longestLine)
	}
	return lines
}

// linesOf splits a text into lines, without the blank ones at either end.
func linesOf(text string) []string {
	if text = strings.Trim(text, "\n"); text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// paragraphs is linesOf for prose, whose lines may be long.
func paragraphs(text string, width int) []string { return linesOf(ansi.Wrap(text, width, "")) }

// clip returns untrusted text on one line of at most width columns.
func clip(text string, width int) string { return truncate(Line(text), width) }

// truncate is clip for a text that is safe already. To measure one takes long, and none is wider than its bytes.
func truncate(text string, width int) string {
	if len(text) <= width {
		return text
	}
	return ansi.Truncate(text, width, "…")
}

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
