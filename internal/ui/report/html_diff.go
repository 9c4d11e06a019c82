package report

import (
	"html/template"
	"strings"

	"provenance/internal/ui/markup"
	"provenance/internal/ui/view"
	"provenance/resolver"
	"provenance/transcript"
)

// diffRow is a line of the template "diff". Line is zero where its number is not known.
type diffRow struct {
	Side resolver.Side
	Line int
	Code template.HTML
}

// hunkRows colours each version of a hunk by itself, so that a removed quote does not end an added string.
func hunkRows(file string, hunk []resolver.DiffLine) []diffRow {
	rows := make([]diffRow, len(hunk))
	for _, otherSide := range []resolver.Side{resolver.Added, resolver.Removed} {
		var places []int
		var texts []string
		for i, line := range hunk {
			if line.Side != otherSide {
				places, texts = append(places, i), append(texts, line.Text)
			}
		}

		for i, code := range markup.Code(file, texts) {
			line := hunk[places[i]]
			rows[places[i]] = diffRow{line.Side, line.Line, code}
		}
	}
	return rows
}

// signedLines takes lines that start with a sign of some width. Any other line is kept whole.
func signedLines(lines []string, signWidth int) []resolver.DiffLine {
	sides := map[string]resolver.Side{"+": resolver.Added, "-": resolver.Removed, "": resolver.Context}

	hunk := make([]resolver.DiffLine, len(lines))
	for i, line := range lines {
		sign := line[:min(len(line), signWidth)]
		if side, isSigned := sides[strings.TrimSpace(sign)]; isSigned {
			hunk[i] = resolver.DiffLine{Side: side, Text: line[len(sign):]}
		} else {
			hunk[i] = resolver.DiffLine{Side: resolver.Context, Text: line}
		}
	}
	return hunk
}

func editRows(edit transcript.Edit, isWhole bool) []diffRow {
	const mostLines = 120

	lines := diffLines(edit)
	if !isWhole {
		lines = abridge(lines, mostLines)
	}
	return hunkRows(edit.Path, signedLines(lines, len("+ ")))
}

// colouredLines returns the lines of a blamed file by their numbers. It colours them together, since a comment may span runs.
func colouredLines(file string, runs []view.Run) map[int]template.HTML {
	var lines []resolver.BlamedLine
	for _, run := range runs {
		lines = append(lines, run.Lines...)
	}
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}

	byNumber := map[int]template.HTML{}
	for i, code := range markup.Code(file, texts) {
		byNumber[lines[i].Line] = code
	}
	return byNumber
}
