package cilog

func minitestMarks() []mark {
	return []mark{
		after(`$`, minitestHeading, "Failure:", "Error:"),
		afterNumber(`\) (?:Failure|Error):$`, minitestHeading),
		after(`$`, sectionEnds, "Skipped:"),
		afterNumber(`\) Skipped:$`, sectionEnds),
		// minitest-reporters
		after(` +([\w:]+#test_.+?) \([\d.]+s\)$`, testFailed, "FAIL", "ERROR"),
		after(`\S+:\d+$`, sectionEnds, "rails test ", "bin/rails test ", "bin/test "),
		afterNumber(` (?:runs|tests), \d+ assertions, 0 failures, 0 errors`, toolPassed),
		afterNumber(` (?:runs|tests), \d+ assertions, `, toolFailed),
	}
}

// minitestTitle's groups are the test and the place of its assertion.
var minitestTitle = pattern(`^(\S.*?#test_.*?)(?: \[(.+:\d+)\])?:?$`)

// minitestHeading is a word that other tools print too. Only the next line tells.
func minitestHeading(r *plainReader, _ []string) bool {
	r.continued = func(text string) bool {
		match := minitestTitle().FindStringSubmatch(text)
		if match != nil {
			r.fail(match[1]).declared = match[2]
		}
		return match != nil
	}
	return false
}
