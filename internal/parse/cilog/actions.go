package cilog

// The actions that several formats share. Where one needs a name, that is the pattern's first group.

// testRuns gives the next lines to a test whose outcome is not yet known.
func testRuns(r *plainReader, groups []string) bool {
	r.current = r.sectionOf(groups[1])
	return true
}

// testFailed gives the next lines to a failed test.
func testFailed(r *plainReader, groups []string) bool {
	r.fail(groups[1])
	return true
}

// indentedTestFailed is testFailed for a report that ends at the first line which is not indented.
func indentedTestFailed(r *plainReader, groups []string) bool {
	r.fail(groups[1]).isIndented = true
	return true
}

// testEndedFailed is for a tool that gives the outcome after the test's output.
func testEndedFailed(r *plainReader, groups []string) bool {
	r.fail(groups[1])
	return sectionEnds(r, groups)
}

// testListed names a failed test on this line alone.
func testListed(r *plainReader, groups []string) bool {
	r.list(groups[1])
	return true
}

// testPassed makes a test flaky if it has failed before.
func testPassed(r *plainReader, groups []string) bool {
	r.forget(groups[1])
	r.found.passed(r.id(groups[1]))
	return true
}

// testFlaky is the tool's own word that a test passed on a later attempt.
func testFlaky(r *plainReader, groups []string) bool {
	r.found.declareFlaky(r.id(groups[1]))
	return sectionEnds(r, groups)
}

func sectionEnds(r *plainReader, _ []string) bool {
	r.current = nil
	return true
}

// partStarts returns the action of a heading.
func partStarts(next part) action {
	return func(r *plainReader, groups []string) bool {
		r.part = next
		return sectionEnds(r, groups)
	}
}

func partEnds(r *plainReader, groups []string) bool { return partStarts("")(r, groups) }

// scopeStarts names the file, task or program whose tests follow.
func scopeStarts(r *plainReader, groups []string) bool {
	r.scope = groups[1]
	return partEnds(r, groups)
}

// directoryChanges says what paths are relative to.
func directoryChanges(r *plainReader, groups []string) bool {
	if r.current != nil && r.current.quotesTools {
		return false
	}
	r.directory = groups[1]
	return sectionEnds(r, groups)
}

// strayError starts an exception, unless it is a test's output.
func strayError(r *plainReader, _ []string) bool {
	if !r.inTest() {
		r.start(&section{grade: doubtful})
	}
	return false
}

// toolPassed is a summary without a failure, so what the tool logged on the way did no harm.
func toolPassed(r *plainReader, groups []string) bool {
	r.found.toolPassed()
	return partEnds(r, groups)
}

// toolFailed says that something failed, but not what.
func toolFailed(r *plainReader, groups []string) bool {
	r.found.signs.toolFailed = true
	return partEnds(r, groups)
}

// testMarkedFailed is a failed test in a list of all tests, where its name may lack its suite.
// It counts only if the log ends before the full report.
func testMarkedFailed(r *plainReader, groups []string) bool {
	r.start(&section{testID: r.id(groups[1]), grade: doubtful})
	return sectionEnds(r, groups)
}

// lineIgnored leaves a line out, and the section open.
func lineIgnored(*plainReader, []string) bool { return true }
