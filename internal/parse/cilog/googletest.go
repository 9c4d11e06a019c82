package cilog

// googleTestMarks serve the tests that CTest and Bazel most often run.
func googleTestMarks() []mark {
	return []mark{
		prefixed(`(\S+)$`, googleTestRuns, "[ RUN      ] "),
		prefixed(`(\S+)`, testPassed, "[       OK ] "),
		prefixed(`([^\s,]+).* \(\d+ ms\)$`, testEndedFailed, "[  FAILED  ] "),
		prefixed(``, sectionEnds, "[  FAILED  ] ", "[  SKIPPED ] ", "[  PASSED  ] ", "[----------]", "[==========]"),
	}
}

func googleTestRuns(r *plainReader, groups []string) bool {
	r.current = r.sectionOf(groups[1])
	r.current.quotesTools = true
	return true
}
