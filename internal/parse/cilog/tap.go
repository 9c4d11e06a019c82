package cilog

func tapMarks() []mark {
	return []mark{
		prefixed(`.* # (?i:todo|skip)`, sectionEnds, "not ok "),
		prefixed(`\d+ (?:- )?(.+)`, testFailed, "not ok "),
		prefixed(`(.+)`, tapLocation, "location: "),
		prefixed(`$`, tapSuiteFailed, "failureType: 'subtestsFailed'"),
		prefixed(`\d`, sectionEnds, "ok ", "1.."),
		prefixed(``, sectionEnds, "# Subtest:"),
		prefixed(` +0$`, toolPassed, "# fail"),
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
		r.current.isDiscarded = true
	}
	return true
}
