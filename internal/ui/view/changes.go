package view

import (
	"slices"

	"provenance/internal/trace/attribution"
	"provenance/resolver"
)

// Section is one request with the hunks that it led to. The last has no Cause if there are lines that no edit explains.
type Section struct {
	Cause          *resolver.Cause
	Files          []FileHunks
	Added, Removed int
	// IsPartial is true if some of the lines that it counts are in files that a page leaves out.
	IsPartial bool
}

// FileHunks is a section's part of one file. A file that was only moved, or is binary, has no hunks.
type FileHunks struct {
	resolver.DiffFile
	Hunks [][]resolver.DiffLine
}

// SectionsOf groups a diff by request. Unless showsRest is set, it leaves out what none of them led to.
func SectionsOf(diff resolver.Diff, showsRest bool) (sections []Section) {
	files := slices.Clone(diff.Files)
	for i := range files {
		files[i].Lines = withLooseLinesPlaced(files[i].Lines)
	}

	for i := range diff.Requests {
		sections = append(sections, sectionOf(&diff.Requests[i], i+1, files))
	}
	if rest := sectionOf(nil, 0, files); showsRest && len(rest.Files) > 0 {
		sections = append(sections, rest)
	}
	return sections
}

// withLooseLinesPlaced shows a brace or a blank line that has no edit with the request of the changed line beside it.
func withLooseLinesPlaced(lines []resolver.DiffLine) []resolver.DiffLine {
	lines = slices.Clone(lines)
	place := func(i, beside int) {
		isLoose := lines[i].Side != resolver.Context && lines[i].Request == 0 && lines[i].SessionID == ""
		if isLoose && attribution.Fingerprint(lines[i].Text) == 0 {
			lines[i].Request = lines[beside].Request
		}
	}

	for i := 1; i < len(lines); i++ {
		place(i, i-1)
	}
	for i := len(lines) - 2; i >= 0; i-- {
		place(i, i+1)
	}
	return lines
}

func sectionOf(cause *resolver.Cause, request int, files []resolver.DiffFile) Section {
	section := Section{Cause: cause}
	isChanged := func(line resolver.DiffLine) bool { return line.Side != resolver.Context }

	for _, file := range files {
		shown := FileHunks{DiffFile: file}
		for _, stretch := range stretchesOf(file.Lines) {
			shown.Hunks = append(shown.Hunks, resolver.Windows(seenBy(request, stretch), isChanged)...)
		}
		if len(shown.Hunks) > 0 || (len(file.Lines) == 0 && cause == nil) {
			section.Files = append(section.Files, shown)
		}

		counts := countsOf(slices.Concat(shown.Hunks...))
		section.Added += counts.Added
		section.Removed += counts.Removed
	}
	return section
}

// stretchesOf splits a file's lines where some are left out between them.
func stretchesOf(lines []resolver.DiffLine) (stretches [][]resolver.DiffLine) {
	start := 0
	for i := 1; i <= len(lines); i++ {
		if i == len(lines) || lines[i].Old > lines[i-1].Old+1 || lines[i].New > lines[i-1].New+1 {
			stretches, start = append(stretches, lines[start:i]), i
		}
	}
	return stretches
}

// seenBy returns some lines as if the other requests had been carried out already.
func seenBy(request int, lines []resolver.DiffLine) (seen []resolver.DiffLine) {
	for _, line := range lines {
		if line.Request != request && line.Side == resolver.Added {
			line.Side = resolver.Context
		}
		if line.Request == request || line.Side == resolver.Context {
			seen = append(seen, line)
		}
	}
	return seen
}
