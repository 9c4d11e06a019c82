package cilog

const rspecFailures part = "RSpec's failures"

// rspecMarks also serve Jasmine, whose report has the same shape.
func rspecMarks() []mark {
	return []mark{
		after(`$`, partStarts(rspecFailures), "Failures:"),
		after(``, partEnds, "Pending:", "Finished in "),
		afterNumber(`\) (.+)`, indentedTestFailed).in(rspecFailures),
		after(`'?(\S+?)(:\d+|\[[\d:]+\])'? # (.+)`, rspecListed, "rspec "),
		after(`(\S+)\.$`, testFailed, "An error occurred while loading "),
		afterNumber(` (?:examples?|specs?), 0 failures(?:, \d+ pending.*)?$`, toolPassed),
	}
}

func rspecListed(r *plainReader, groups []string) bool {
	r.list(groups[3]).declared = groups[1] + groups[2]
	return true
}
