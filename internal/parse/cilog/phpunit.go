package cilog

const phpUnitFailures part = "PHPUnit's failures"

// phpUnitMarks tell failures from the skipped, risky and deprecated tests, which are listed in the same way.
func phpUnitMarks() []mark {
	return []mark{
		prefixed(`\d+ (?:failure|error)s?:$`, partStarts(phpUnitFailures), "There was ", "There were "),
		prefixed(`\d+ [\w ]+:$`, partEnds, "There was ", "There were "),
		numbered(` tests? triggered \d+ `, partEnds),
		numbered(`\) (\S+::\S+(?: with data set (?:#\d+|".*?"))?|\S+$)`, testFailed).in(phpUnitFailures),
		prefixed(`$`, toolFailed, "FAILURES!", "ERRORS!"),
		prefixed(`(?: \(\d+ tests?|, but )`, toolPassed, "OK"),
	}
}
