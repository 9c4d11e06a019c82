package cilog

// antMarks are those of Ant's plain and brief formatters.
func antMarks() []mark {
	return []mark{
		after(`(\S+)$`, javaClassNamed, "Testsuite: "),
		after(`(.+):\s+(?:FAILED|Caused an ERROR)$`, javaTestFailed, "Testcase: "),
		after(`(.+) took [\d.,]+ sec$`, antTestEnded, "Testcase: "),
	}
}

// antTestEnded is followed by the outcome, unless the test passed.
func antTestEnded(r *plainReader, groups []string) bool {
	r.continued = func(text string) bool {
		return (text == "FAILED" || text == "Caused an ERROR") && javaTestFailed(r, groups)
	}
	return sectionEnds(r, groups)
}
