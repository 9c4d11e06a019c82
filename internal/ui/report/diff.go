package report

import (
	"strings"

	"provenance/internal/parse/patch"
	"provenance/transcript"
)

// diffLines returns an edit as lines that start with "+ ", "- " or two spaces. They are not inert.
func diffLines(edit transcript.Edit) []string {
	var lines []string
	for _, line := range patch.Diff(edit.Old, edit.New) {
		lines = append(lines, string(line.Op)+" "+strings.TrimRight(line.Text, "\r\n"))
	}
	return lines
}

// diffStyle returns the colour of a line of a diff: faint, unless the line is added or deleted.
func diffStyle(line string) style {
	switch {
	case strings.HasPrefix(line, "+"):
		return green
	case strings.HasPrefix(line, "-"):
		return red
	default:
		return faint
	}
}

// diffRow prints a line of a diff under a field's text.
func (p *Printer) diffRow(line string) {
	p.row(p.label("") + p.paint(diffStyle(line), strings.ReplaceAll(Inert(line), "\t", "    ")))
}
