package cilog

const ctestSummary part = "CTest's failed tests"

func ctestMarks() []mark {
	const test = `(?:\d+/\d+ +)?Test +#\d+: (.+?) \.* *`
	return []mark{
		containing("Test ", test+`(?:\*\*\*(?:Skipped|Not Run \(Disabled\)))`, sectionEnds),
		containing("Test ", test+`(?:\*\*\*|Subprocess )(.*?)(?: +[\d.]+ sec)?$`, ctestFailed),
		containing("Test ", test+`Passed +[\d.]+ sec$`, testPassed),
		prefixed(` +\d+: \S`, sectionEnds, "Start"),
		prefixed(``, toolPassed, "100% tests passed"),
		numbered(`% tests passed`, toolFailed),
		prefixed(`$`, partStarts(ctestSummary), "The following tests FAILED:"),
		numbered(` - (.+?) \([^()]+\)(?: +\S.*)?$`, testListed).in(ctestSummary),
		prefixed(``, partEnds, "Errors while running CTest"),
	}
}

// ctestFailed is followed by the test's output, with --output-on-failure.
func ctestFailed(r *plainReader, groups []string) bool {
	s := r.fail(groups[1])
	s.quotesTools = true
	if reason := groups[2]; reason != "Failed" {
		s.add(reason)
	}
	return true
}
