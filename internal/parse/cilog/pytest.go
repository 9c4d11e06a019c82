package cilog

import "strings"

// pytestOthers has headings like those of failures: for tests that passed, were rerun or were expected to fail.
const pytestOthers part = "pytest's other tests"

func pytestMarks() []mark {
	// The groups are the file and the test.
	const test = `(\S+?\.py)::(.+?)`
	return []mark{
		prefixed(`=* (?:PASSES|XFAILURES|XPASSES|RERUNS|rerun test summary info) =+$`, partStarts(pytestOthers), "="),
		prefixed(`=* (?:\d+ (?:passed|skipped|deselected|xfailed|xpassed|warnings?|rerun),? )+in `, toolPassed, "="),
		numbered(` passed(?:, \d+ (?:skipped|deselected|xfailed|xpassed|warnings?|rerun))* in `, toolPassed),
		prefixed(`=*(?: .* =+)?$`, partEnds, "=========="),
		prefixed(`_* (?:summary|coverage: .*) _+$`, sectionEnds, "_"),
		prefixed(`_* (?:ERROR (?:at \w+ of|collecting) )?([^_ ].*?|_\S.*?) _+$`, pytestFailed, "_"),
		prefixed(`-* Captured \w+ \w+ -+$`, pytestCaptured, "---"),
		prefixed(`-* (?:generated xml|coverage)`, sectionEnds, "---"),
		prefixed(`([^,]+)`, directoryChanges, "rootdir: "),

		prefixed(test+`(?: - (.*))?$`, pytestListed, "FAILED ", "ERROR "),
		prefixed(test+`$`, pytestRerun, "RERUN "),
		containing(".py::", test+` RERUN\b`, pytestRerun),
		containing(".py::", test+` (?:FAILED|ERROR)(?: +\[ *\d+%\])?()$`, pytestListed),
		containing(".py::", test+` PASSED\b`, pytestPassed),
		prefixed(`\d+\] (?:\[ *\d+%\] )?RERUN `+test+`$`, pytestRerun, "[gw"),
		prefixed(`\d+\] (?:\[ *\d+%\] )?PASSED `+test+`$`, pytestPassed, "[gw"),
	}
}

// pytestName returns a test's name as its heading has it.
func pytestName(test string) string { return strings.ReplaceAll(test, "::", ".") }

func pytestFailed(r *plainReader, groups []string) bool {
	if r.part == pytestOthers {
		r.current = &section{quotesTools: true} // it is not recorded
		return true
	}
	return testFailed(r, groups)
}

func pytestCaptured(r *plainReader, _ []string) bool {
	if r.current != nil {
		r.current.inCaptured = true
		r.current.quotesTools = true
	}
	return true
}

func pytestListed(r *plainReader, groups []string) bool {
	s := r.list(pytestName(groups[2]))
	s.declared = groups[1] + ":0"
	s.add(groups[3])
	return true
}

// pytestRerun is a failed attempt. If the last one fails too, the test is listed as failed after it.
func pytestRerun(r *plainReader, groups []string) bool {
	s := r.list(pytestName(groups[2]))
	s.declared = groups[1] + ":0"
	s.passedLater = true
	return true
}

// pytestPassed counts only for a test that was listed with the same file: a heading has none.
func pytestPassed(r *plainReader, groups []string) bool {
	id := r.id(pytestName(groups[2]))
	for _, s := range r.found.byName[id.name] {
		if s.declared == groups[1]+":0" {
			r.found.passed(id)
			break
		}
	}
	return sectionEnds(r, groups)
}
