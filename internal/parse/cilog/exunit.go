package cilog

func exUnitMarks() []mark {
	const allPassed = ` (?:doctests?|propert\w+|tests?), (?:\d+ \w+, )*0 failures(?:, \d+ (?:excluded|skipped))*$`
	return []mark{
		numbered(`\) (?:test |(doctest |property ))(.+) \([A-Z][\w.]*\)$`, exUnitFailed),
		numbered(`\) ([A-Z][\w.]*): failure on setup_all`, indentedTestFailed),
		numbered(allPassed, toolPassed),
	}
}

// exUnitFailed is followed by the place where the test starts.
func exUnitFailed(r *plainReader, groups []string) bool {
	s := r.fail(groups[1] + groups[2])
	s.isIndented = true
	r.continued = func(text string) bool {
		s.declared = text
		return true
	}
	return true
}
