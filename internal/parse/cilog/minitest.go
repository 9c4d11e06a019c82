package cilog

import "provenance/internal/base/lazy"

func minitestMarks() []mark {
	return []mark{
		prefixed(`$`, minitestHeading, "Failure:", "Error:"),
		numbered(`\) (?:Failure|Error):$`, minitestHeading),
		prefixed(`$`, sectionEnds, "Skipped:"),
		numbered(`\) Skipped:$`, sectionEnds),
		// minitest-reporters
		prefixed(` +([\w:]+#test_.+?) \([\d.]+s\)$`, testFailed, "FAIL", "ERROR"),
		prefixed(`\S+:\d+$`, sectionEnds, "rails test ", "bin/rails test ", "bin/test "),
		numbered(` (?:runs|tests), \d+ assertions, 0 failures, 0 errors`, toolPassed),
		numbered(` (?:runs|tests), \d+ assertions, `, toolFailed),
	}
}

// minitestTitle's groups are the test and the place of its assertion.
var minitestTitle = lazy.Regexp(`^(\S.*?#test_.*?)(?: \[(.+:\d+)\])?:?$`)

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
