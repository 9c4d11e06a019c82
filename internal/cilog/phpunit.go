package cilog

const phpUnitFailures part = "PHPUnit's failures"

// phpUnitMarks tell failures from the skipped, risky and deprecated tests, which are listed in the same way.
func phpUnitMarks() []mark {
	return []mark{
		after(`\d+ (?:failure|error)s?:$`, partStarts(phpUnitFailures), "There was ", "There were "),
		after(`\d+ [\w ]+:$`, partEnds, "There was ", "There were "),
		afterNumber(` tests? triggered \d+ `, partEnds),
		afterNumber(`\) (\S+::\S+(?: with data set (?:#\d+|".*?"))?|\S+$)`, testFailed).in(phpUnitFailures),
		after(`$`, toolFailed, "FAILURES!", "ERRORS!"),
		after(`(?: \(\d+ tests?|, but )`, toolPassed, "OK"),
	}
}
