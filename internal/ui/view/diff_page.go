package view

import (
	"context"
	"slices"

	"provenance/internal/privacy"
	"provenance/resolver"
)

// The room that a page has for the lines of a diff. A long line counts as several.
const (
	ServedLines   = 6000
	ExportedLines = 20_000
)

// DiffPage is a diff as a page shows it: the files with their counts, and then each request with its hunks.
type DiffPage struct {
	Files    []ChangedFile
	Sections []Section
	LineCounts
	// LeftOut counts the files for which there was no room.
	LeftOut int
	// Commits counts those of the change, and Tip is the last.
	Commits int
	Tip     string
}

// LineCounts are those of changed lines. Traced counts the added ones whose edit is known.
type LineCounts struct{ Added, Removed, Traced int }

// ChangedFile is a row of a diff's list of files.
type ChangedFile struct {
	// DiffFile has no Lines.
	resolver.DiffFile
	LineCounts
	// Section is the place of the first that has its hunks, counted from 1. It is zero if the file is left out.
	Section int
	// IsThere is false if the change leaves the file with no line to blame.
	IsThere bool
}

// Diff returns the page of a diff. It leaves out whole files until the rest has room, the largest first.
func (r Reader) Diff(ctx context.Context, diff resolver.Diff, showsRest bool, room int) (page DiffPage) {
	for _, file := range diff.Files {
		counts := countsOf(file.Lines)
		isThere := len(file.Lines) > counts.Removed
		file.Lines, file.Whole = nil, resolver.WholeFile{}
		page.Files = append(page.Files, ChangedFile{DiffFile: file, LineCounts: counts, IsThere: isThere})
		page.LineCounts = LineCounts{page.Added + counts.Added, page.Removed + counts.Removed, page.Traced + counts.Traced}
	}

	if page.Commits = len(diff.Commits); page.Commits > 0 {
		page.Tip = diff.Commits[0].SHA
	}
	whole := diff
	diff.Files = thoseWithRoom(diff.Files, room)
	page.LeftOut = len(page.Files) - len(diff.Files)
	page.Sections = SectionsOf(r.Gate.Diff(ctx, diff), showsRest)
	page.Files = privacy.Redacted(ctx, r.Gate, page.Files)

	if page.LeftOut > 0 {
		countAsIn(SectionsOf(whole, showsRest), page.Sections)
	}

	firstSection := map[string]int{}
	for i, section := range slices.Backward(page.Sections) {
		for _, file := range section.Files {
			firstSection[file.File] = i + 1
		}
	}
	for i, file := range page.Files {
		page.Files[i].Section = firstSection[file.File]
	}
	return page
}

// countAsIn gives the sections of some files the counts that they have in the whole diff.
func countAsIn(whole, shown []Section) {
	for i := range min(len(whole), len(shown)) {
		shown[i].IsPartial = whole[i].Added+whole[i].Removed > shown[i].Added+shown[i].Removed
		shown[i].Added, shown[i].Removed = whole[i].Added, whole[i].Removed
	}
}

func countsOf(lines []resolver.DiffLine) (counts LineCounts) {
	for _, line := range lines {
		switch line.Side {
		case resolver.Added:
			counts.Added++
			if line.SessionID != "" {
				counts.Traced++
			}
		case resolver.Removed:
			counts.Removed++
		}
	}
	return counts
}

// thoseWithRoom keeps the order of the files.
func thoseWithRoom(files []resolver.DiffFile, room int) []resolver.DiffFile {
	const bytesPerLine = 200

	sizes := map[string]int{}
	for _, file := range files {
		for _, line := range file.Lines {
			sizes[file.File] += 1 + len(line.Text)/bytesPerLine
		}
	}

	hasRoom := map[string]bool{}
	bySize := func(a, b resolver.DiffFile) int { return sizes[a.File] - sizes[b.File] }
	for _, file := range slices.SortedStableFunc(slices.Values(files), bySize) {
		room -= sizes[file.File]
		hasRoom[file.File] = room >= 0
	}
	return slices.DeleteFunc(slices.Clone(files), func(file resolver.DiffFile) bool { return !hasRoom[file.File] })
}

// StepsOf returns the steps that changed the lines of a hunk, each once.
func StepsOf(hunk []resolver.DiffLine) (steps []StepKey) {
	for _, line := range hunk {
		step := StepKey{line.SessionID, line.Seq}
		if line.Side != resolver.Context && line.SessionID != "" && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	return steps
}
