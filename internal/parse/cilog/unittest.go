package cilog

import "strings"

func unittestMarks() []mark {
	return []mark{
		prefixed(`(\w+) \(([\w.]+)\)`, unittestFailed, "FAIL: ", "ERROR: "),
		prefixed(`(.+?)(?: \(([\w.]+)\))?$`, unittestOtherFailed, "FAIL: ", "ERROR: "),
		prefixed(``, strayError, "Traceback (most recent call last):"),
		prefixed(`\d+ tests? (?:in|across) `, sectionEnds, "Ran "),
		prefixed(`(?: \((?:skipped|expected failures)=.*\))?$`, unittestPassed, "OK"),
	}
}

func unittestFailed(r *plainReader, groups []string) bool {
	// Since Python 3.11, the class is followed by the method once more.
	r.fail(groups[1]).class = strings.TrimSuffix(groups[2], "."+groups[1])
	return true
}

// unittestOtherFailed is a test with a free title. Only the rule above tells it from a logger's line.
func unittestOtherFailed(r *plainReader, groups []string) bool {
	return r.heading == strings.Repeat("=", 70) && unittestFailed(r, groups)
}

// unittestPassed is too common a line to count within a test's output.
func unittestPassed(r *plainReader, groups []string) bool {
	return !r.inTest() && toolPassed(r, groups)
}
