package cilog

// antMarks are those of Ant's plain and brief formatters.
func antMarks() []mark {
	return []mark{
		prefixed(`(\S+)$`, javaClassNamed, "Testsuite: "),
		prefixed(`(.+):\s+(?:FAILED|Caused an ERROR)$`, javaTestFailed, "Testcase: "),
		prefixed(`(.+) took [\d.,]+ sec$`, antTestEnded, "Testcase: "),
	}
}

// antTestEnded is followed by the outcome, unless the test passed.
func antTestEnded(r *plainReader, groups []string) bool {
	r.continued = func(text string) bool {
		failed := text == "FAILED" || text == "Caused an ERROR"
		return failed && javaTestFailed(r, groups)
	}
	return sectionEnds(r, groups)
}
