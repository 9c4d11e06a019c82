package cilog

import "provenance/internal/base/lazy"

func jestMarks() []mark {
	const file = ` +((?:\S+ +)?\S+\.\w+)(?: \(.*\))?$`
	return []mark{
		prefixed(file, jestFileFailed, "FAIL"),
		prefixed(file, jestFilePassed, "PASS"),
		prefixed(`(?:Console|(?:Validation|Deprecation) Warning:?|Cannot log after tests.*)$`, sectionEnds, "● "),
		prefixed(`(.+)`, jestFailed, "● "),
		prefixed(`(.+?)(?: \(\d+ ?ms\))?$`, testMarkedFailed, "✕ "),
		prefixed(`(?:\d+ skipped, )?\d+ passed`, toolPassed, "Test Suites: "),
		prefixed(`(?: |$)`, sectionEnds, "FAIL", "PASS", "Test Suites:", "Summary of all failing tests"),
	}
}

// jestFailed has the same dot as the status of a service that the job has started.
func jestFailed(r *plainReader, groups []string) bool {
	if systemdUnit().MatchString(groups[1]) {
		return false
	}
	r.fail(groups[1]).declared = r.scope + ":0"
	return true
}

var systemdUnit = lazy.Regexp(`^\S+\.(?:service|socket|timer|target)\b`)

// jestFileFailed stands in for the file's tests, in case their reports are cut off or in another form.
func jestFileFailed(r *plainReader, groups []string) bool {
	scopeStarts(r, groups)
	r.start(&section{testID: r.id(groups[1]), grade: doubtful, declared: groups[1] + ":0"})
	return true
}

func jestFilePassed(r *plainReader, groups []string) bool {
	r.found.scopePassed(r.id("").job, groups[1])
	return scopeStarts(r, groups)
}
