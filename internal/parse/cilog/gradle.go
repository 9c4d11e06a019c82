package cilog

import "strings"

func gradleMarks() []mark {
	return []mark{
		prefixed(`(:\S+)`, scopeStarts, "> Task "),
		containing(" FAILED", `(\S.* > .+|(?:\w+\.)+[A-Z][\w$]*\.\w+) FAILED$`, gradleFailed),
		containing(" PASSED", `(\S.* > .+) PASSED$`, gradlePassed),
		// The test-logger plugin gives the class on a line of its own, at the margin.
		prefixed(`(.+?) FAILED(?: \(.+\))?$`, gradleLoggerFailed, "Test "),
		prefixed(`.+ (?:PASSED|SKIPPED)(?: \(.+\))?$`, sectionEnds, "Test "),
		prefixed(``, toolPassed, "BUILD SUCCESSFUL"),
		prefixed(``, toolFailed, "BUILD FAILED", "FAILURE: Build "),
	}
}

// gradleName leaves out the process that ran the test, which differs on a second try.
func gradleName(written string) string {
	if strings.HasPrefix(written, "Gradle Test ") {
		_, written, _ = strings.Cut(written, " > ")
		return gradleName(written)
	}
	return written
}

func gradleFailed(r *plainReader, groups []string) bool {
	s := r.fail(gradleName(groups[1]))
	s.class, _, _ = strings.Cut(s.name, " > ")
	s.isIndented = true
	return true
}

func gradlePassed(r *plainReader, groups []string) bool {
	return testPassed(r, []string{groups[0], gradleName(groups[1])})
}

func gradleLoggerFailed(r *plainReader, groups []string) bool {
	s := r.fail(r.heading[strings.LastIndex(r.heading, ".")+1:] + " > " + groups[1])
	s.class = r.heading
	s.isIndented = true
	return true
}
