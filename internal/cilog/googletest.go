package cilog

// googleTestMarks serve the tests that CTest and Bazel most often run.
func googleTestMarks() []mark {
	return []mark{
		after(`(\S+)$`, googleTestRuns, "[ RUN      ] "),
		after(`(\S+)`, testPassed, "[       OK ] "),
		after(`([^\s,]+).* \(\d+ ms\)$`, testEndedFailed, "[  FAILED  ] "),
		after(``, sectionEnds, "[  FAILED  ] ", "[  SKIPPED ] ", "[  PASSED  ] ", "[----------]", "[==========]"),
	}
}

func googleTestRuns(r *plainReader, groups []string) bool {
	r.current = r.sectionOf(groups[1])
	r.current.quotesTools = true
	return true
}
