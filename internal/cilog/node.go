package cilog

// nodeMarks are those of node's own runner, and of an exception in any JavaScript.
func nodeMarks() []mark {
	return []mark{
		after(`$`, sectionEnds, "✖ failing tests:"),
		after(`(.+)`, nodeSuiteStarts, "▶ "),
		after(`(\S.*) \([\d.]+m?s\)$`, testFailed, "✖ "),
		after(`$`, toolPassed, "ℹ fail 0"),
		after(`(?: |$)`, sectionEnds, "✔", "✓", "ℹ", "test at"),
		after(`\b.*: `, strayError,
			"Error", "TypeError", "ReferenceError", "SyntaxError", "RangeError", "AssertionError"),
	}
}

// nodeSuiteStarts starts a group of tests, which is reported as one more failure when one of them fails.
func nodeSuiteStarts(r *plainReader, groups []string) bool {
	r.sectionOf(groups[1]).isVoid = true
	return sectionEnds(r, groups)
}
