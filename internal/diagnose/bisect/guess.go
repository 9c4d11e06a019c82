package bisect

import (
	"slices"
	"strings"

	"provenance/internal/diagnose/rank"
	"provenance/internal/parse/cilog"
)

// maxGuesses bounds the files, and the hunks, that are tried alone when taking back all of them does not help.
const maxGuesses = 3

// sortParts returns the parts that may be taken back, by kind. The most suspect code comes first.
func (n *narrowing) sortParts(t target) (code, changedTests, inert []part) {
	for _, p := range n.parts {
		isTest := rank.IsTest(p.file.path()) || t.isWrittenIn(p)
		isNew := p.onlyAdds() || p.isFile || t.isWrittenIn(p)

		switch {
		case isTest && isNew:
			// It stays in: a test that is gone would seem to pass.
		case isTest:
			changedTests = append(changedTests, p)
		case p.isInert():
			inert = append(inert, p)
		default:
			code = append(code, p)
		}
	}
	slices.SortStableFunc(code, func(a, b part) int { return n.suspicion(t, b) - n.suspicion(t, a) })
	return code, changedTests, inert
}

// startingPoints returns the sets of parts to take back first, the most promising first.
func (n *narrowing) startingPoints(t target) [][]part {
	code, changedTests, inert := n.sortParts(t)

	// With the documents too, it is often the parent, which needs no run.
	all := code
	if withInert := slices.Concat(code, inert); len(code) > 1 && n.isKnownToPass(t, withInert) {
		all = withInert
	}

	// The tests that stay may not build without the commit's new functions, which can share a hunk with the bug.
	changedCode := slices.DeleteFunc(slices.Clone(code), part.onlyAdds)
	changedLines := slices.DeleteFunc(linesOf(changedCode), part.onlyAdds)
	leadHunk := n.names.complete(n.atLead(code), code)
	leadLine := n.names.complete(n.atLead(linesOf(code)), linesOf(code))
	files := byFile(code)
	hunks := eachAlone(code)

	return slices.Concat(
		n.fixes,
		[][]part{leadHunk, all, changedCode, changedLines, leadLine},
		// Only if the code does not fix it is the fault looked for in older tests, and then in what should not matter.
		[][]part{changedTests, slices.Concat(code, changedTests), slices.Concat(code, changedTests, inert)},
		files[:min(len(files), maxGuesses)],
		hunks[:min(len(hunks), maxGuesses)],
	)
}

// suspicion orders the parts, of which the first are taken back first.
func (n *narrowing) suspicion(t target, p part) int {
	file := p.file.path()
	switch {
	case n.atLead([]part{p}) != nil:
		return 3
	case file == n.lead.File:
		return 2
	case slices.ContainsFunc(t.Trace, func(place cilog.Place) bool { return place.File == file }):
		return 1
	}
	return 0
}

// atLead returns the part that holds the most suspect line, if any.
func (n *narrowing) atLead(parts []part) []part {
	for _, p := range parts {
		// A part that only removes lines stands at the line after them.
		first := p.added.start + 1
		last := max(p.added.end, first)

		holdsLine := first <= n.lead.Line && n.lead.Line <= last
		if p.file.path() == n.lead.File && holdsLine {
			return []part{p}
		}
	}
	return nil
}

// isWrittenIn reports whether a part adds the line that names the failing test, which may be in a file of code.
func (t target) isWrittenIn(p part) bool {
	mayHoldTest := rank.IsTest(p.file.path()) || p.file.path() == t.File
	name := nameInSource(t.Test)
	if !mayHoldTest || name == "" {
		return false
	}

	return hasWord(p.addedLines(), name) && !hasWord(p.removedLines(), name)
}

// isRemovedIn reports whether a part takes away a line that names the test, as when that is moved.
func (t target) isRemovedIn(p part) bool {
	return t.Test != "" && rank.IsTest(p.file.path()) && hasWord(p.removedLines(), nameInSource(t.Test))
}

func hasWord(lines []string, word string) bool {
	if identifier().MatchString(word) {
		return slices.Contains(namesIn(lines), word)
	}
	return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, word) })
}

// nameInSource returns the part that the source has of a name such as tests::rounds or TestTax.test_rounds[7].
func nameInSource(test string) string {
	name, _, _ := strings.Cut(test, "/")
	name, _, _ = strings.Cut(name, "[")

	// Modules, classes and groups come first, however deeply they are nested.
	const separators = ".:>"
	name = strings.ReplaceAll(name, " › ", " > ")
	return strings.TrimSpace(name[strings.LastIndexAny(name, separators)+1:])
}
