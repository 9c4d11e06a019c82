package cilog

func tapMarks() []mark {
	return []mark{
		after(`.* # (?i:todo|skip)`, sectionEnds, "not ok "),
		after(`\d+ (?:- )?(.+)`, testFailed, "not ok "),
		after(`(.+)`, tapLocation, "location: "),
		after(`$`, tapSuiteFailed, "failureType: 'subtestsFailed'"),
		after(`\d`, sectionEnds, "ok ", "1.."),
		after(``, sectionEnds, "# Subtest:"),
		after(` +0$`, toolPassed, "# fail"),
	}
}

// tapLocation is where the test starts, which is not where it failed.
func tapLocation(r *plainReader, groups []string) bool {
	if r.current != nil {
		r.current.declared = groups[1]
	}
	return true
}

// tapSuiteFailed shows that the failed test is only the suite of those before it.
func tapSuiteFailed(r *plainReader, _ []string) bool {
	if r.current != nil {
		r.current.isVoid = true
	}
	return true
}
