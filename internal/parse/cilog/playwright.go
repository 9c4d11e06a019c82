package cilog

import "strings"

const (
	playwrightFailures part = "Playwright's failed tests"
	playwrightFlaky    part = "Playwright's flaky tests"
)

// playwrightTest's groups are the project, the test's place and its title. On Windows, the arrow may be garbled.
const playwrightTest = `(?:(\[.+?\]) \S+ )?(\S.*?\.[cm]?[jt]sx?:\d+):\d+ ` +
	`([^\x00-\x7f]+|>) (.+?)(?: [^\x00-\x7f]{3,})?$`

func playwrightMarks() []mark {
	return []mark{
		numbered(`\) `+playwrightTest, playwrightFailed),
		prefixed(` #\d+ \S+$`, sectionEnds, "Retry"),
		prefixed(` #\d+: \w+ \(`, sectionEnds, "attachment"),
		numbered(` (?:failed|interrupted)$`, partStarts(playwrightFailures)),
		numbered(` flaky$`, partStarts(playwrightFlaky)),
		numbered(` (?:skipped|did not run)$`, partEnds),
		numbered(` passed \([\d.]+\w+\)$`, toolPassed),
		containing(":", playwrightTest, playwrightListed).in(playwrightFailures, playwrightFlaky),
	}
}

// playwrightTitle also makes the project and the place the scope, since a test runs once for each browser.
func playwrightTitle(r *plainReader, groups []string) string {
	r.scope = groups[1] + groups[2]
	return strings.ReplaceAll(groups[4], " "+groups[3]+" ", " › ")
}

func playwrightFailed(r *plainReader, groups []string) bool {
	r.fail(playwrightTitle(r, groups)).declared = groups[2]
	return true
}

func playwrightListed(r *plainReader, groups []string) bool {
	title := playwrightTitle(r, groups)
	r.list(title).declared = groups[2]

	// The heading of a failure may go on with the step that failed.
	for _, s := range r.found.sections[certain] {
		if s.scope == r.scope && strings.HasPrefix(s.name, title+" › ") {
			s.name = title
		}
	}
	if r.part == playwrightFlaky {
		r.found.declareFlaky(r.id(title))
	}
	return true
}
