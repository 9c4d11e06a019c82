package cilog

const ctestSummary part = "CTest's failed tests"

func ctestMarks() []mark {
	const test = `(?:\d+/\d+ +)?Test +#\d+: (.+?) \.* *`
	return []mark{
		having("Test ", test+`(?:\*\*\*(?:Skipped|Not Run \(Disabled\)))`, sectionEnds),
		having("Test ", test+`(?:\*\*\*|Subprocess )(.*?)(?: +[\d.]+ sec)?$`, ctestFailed),
		having("Test ", test+`Passed +[\d.]+ sec$`, testPassed),
		after(` +\d+: \S`, sectionEnds, "Start"),
		after(``, toolPassed, "100% tests passed"),
		afterNumber(`% tests passed`, toolFailed),
		after(`$`, partStarts(ctestSummary), "The following tests FAILED:"),
		afterNumber(` - (.+?) \([^()]+\)(?: +\S.*)?$`, testListed).in(ctestSummary),
		after(``, partEnds, "Errors while running CTest"),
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
