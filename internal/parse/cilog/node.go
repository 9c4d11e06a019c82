package cilog

import "provenance/internal/base/lazy"

// nodeMarks are those of node's own runner, and of an exception in any JavaScript.
func nodeMarks() []mark {
	return []mark{
		prefixed(`$`, sectionEnds, "✖ failing tests:"),
		prefixed(`(.+)`, nodeSuiteStarts, "▶ "),
		prefixed(`(\S.*) \([\d.]+m?s\)$`, testFailed, "✖ "),
		prefixed(`$`, toolPassed, "ℹ fail 0"),
		prefixed(`(?: |$)`, sectionEnds, "✔", "✓", "ℹ", "test at"),
		prefixed(`\b.*: `, strayError,
			"Error", "TypeError", "ReferenceError", "SyntaxError", "RangeError", "AssertionError"),
	}
}

// nodeSuiteStarts starts a group of tests, which is reported as one more failure when one of them fails.
func nodeSuiteStarts(r *plainReader, groups []string) bool {
	r.sectionOf(groups[1]).isDiscarded = true
	return sectionEnds(r, groups)
}

var absoluteScript = lazy.Regexp(`^(?:/|[A-Za-z]:\\).*\.[cm]?[jt]sx?$`)

// withoutCheckoutPath gives a test the same name in every checkout. Node reports a file that does not load as
// a test, named by the file's absolute path.
func withoutCheckoutPath(test string, files *Files) string {
	if !absoluteScript().MatchString(test) {
		return test
	}

	// A test of a server can be named for a route, such as /index.js.
	file := files.find(test, "")
	if file == "" || test == "/"+file {
		return test
	}
	return file
}
