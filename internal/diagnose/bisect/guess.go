package bisect

import (
	"slices"
	"strings"

	"provenance/internal/diagnose/rank"
)

// maxGuesses bounds the files, and the hunks, that are tried alone when taking back all of them does not help.
const maxGuesses = 12

// startingPoints returns the sets of parts to take back first, the most promising first.
func (n *narrowing) startingPoints(t target) [][]part {
	var inLeadFile, elsewhere, changedTests []part
	for _, p := range n.parts {
		isTest := rank.IsTest(p.file.path()) || t.isWrittenIn(p)
		isNew := p.onlyAdds() || p.isFile || t.isWrittenIn(p)

		switch {
		case isTest && isNew:
			// It stays in: a test that is gone would seem to pass.
		case isTest:
			changedTests = append(changedTests, p)
		case p.file.path() == n.lead.File:
			inLeadFile = append(inLeadFile, p)
		default:
			elsewhere = append(elsewhere, p)
		}
	}
	code := slices.Concat(inLeadFile, elsewhere)

	// The tests that stay may not build without the commit's new functions, which can share a hunk with the bug.
	changedCode := slices.DeleteFunc(slices.Clone(code), part.onlyAdds)
	changedLines := slices.DeleteFunc(linesOf(changedCode), part.onlyAdds)
	files := byFile(code)
	hunks := eachAlone(code)

	return slices.Concat(
		n.cures,
		[][]part{n.atLead(code), code, changedCode, changedLines, n.atLead(linesOf(code))},
		files[:min(len(files), maxGuesses)],
		hunks[:min(len(hunks), maxGuesses)],
		// Only if the code cannot cure it is the fault looked for in what the commit did to older tests.
		[][]part{changedTests, slices.Concat(code, changedTests)},
	)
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

	hasName := func(line string) bool { return strings.Contains(line, name) }
	return slices.ContainsFunc(p.addedLines(), hasName) && !slices.ContainsFunc(p.removedLines(), hasName)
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
