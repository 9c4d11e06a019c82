package report

import (
	"strings"
	"time"

	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"provenance/transcript"
)

// diffLines returns an edit as lines that start with "+ ", "- " or two spaces. They are not inert.
func diffLines(edit transcript.Edit) []string {
	marks := map[diffmatchpatch.Operation]string{
		diffmatchpatch.DiffInsert: "+ ",
		diffmatchpatch.DiffDelete: "- ",
		diffmatchpatch.DiffEqual:  "  ",
	}

	var lines []string
	for _, change := range diff.DoWithTimeout(edit.Old, edit.New, time.Second) {
		for line := range strings.Lines(change.Text) {
			lines = append(lines, marks[change.Type]+strings.TrimRight(line, "\r\n"))
		}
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
