package cilog

const rspecFailures part = "RSpec's failures"

// rspecMarks also serve Jasmine, whose report has the same shape.
func rspecMarks() []mark {
	return []mark{
		prefixed(`$`, partStarts(rspecFailures), "Failures:"),
		prefixed(``, partEnds, "Pending:", "Finished in "),
		numbered(`\) (.+)`, indentedTestFailed).in(rspecFailures),
		prefixed(`'?(\S+?)(:\d+|\[[\d:]+\])'? # (.+)`, rspecListed, "rspec "),
		prefixed(`(\S+)\.$`, testFailed, "An error occurred while loading "),
		numbered(` (?:examples?|specs?), 0 failures(?:, \d+ pending.*)?$`, toolPassed),
	}
}

func rspecListed(r *plainReader, groups []string) bool {
	r.list(groups[3]).declared = groups[1] + groups[2]
	return true
}
