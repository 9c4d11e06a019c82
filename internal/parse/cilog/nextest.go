package cilog

import "strings"

const (
	nextestOutput  part = "what a test of nextest printed"
	nextestSummary part = "nextest's summary"
)

func nextestMarks() []mark {
	const (
		outcome = `(?:FAIL|SIG[A-Z]+|ABORT|TIMEOUT|TMT)`
		// The groups are the test's binary and its name.
		test = ` +\[[ >\d.]+s\] (?:\([ \d/─]+\) )?(\S+) (\S+)$`
	)
	return []mark{
		prefixed(`[A-Z]*`+test, nextestFailed, "FAIL", "SIG", "ABORT", "TIMEOUT"),
		prefixed(`\d+ `+outcome+test, nextestFailed, "TRY "),
		prefixed(`\d+ PASS`+test, nextestFlaky, "TRY "),
		prefixed(` \d+/\d+`+test, nextestFlaky, "FLAKY"),
		prefixed(test, partEnds, "PASS", "SLOW", "LEAK"),
		prefixed(`\[[ \d.]+s\] `, partStarts(nextestSummary), "Summary "),

		// Each test's standard output has cargo's report of that one test.
		prefixed(` ───$`, nextestStream, "stdout", "stderr", "output"),
		prefixed(`(?:TRY \d+ )?STD(?:OUT|ERR): `, nextestStream, "--- ", "──── "),
		prefixed(``, lineIgnored, "running 1 test", "test ", "failures:").in(nextestOutput),
		prefixed(``, partEnds, "────────────", "Cancelling due to", "Canceling due to").in(nextestOutput),
	}
}

func nextestFailed(r *plainReader, groups []string) bool {
	r.scope = groups[1]
	if r.part == nextestSummary {
		r.list(groups[2])
		return true
	}
	r.fail(groups[2]).quotesTools = true
	r.part = nextestOutput
	return true
}

func nextestFlaky(r *plainReader, groups []string) bool {
	r.scope = groups[1]
	r.found.declareFlaky(r.id(groups[2]))
	return sectionEnds(r, groups)
}

// nextestStream keeps standard output aside, since the panic is in the other stream.
func nextestStream(r *plainReader, groups []string) bool {
	if r.part != nextestOutput || r.last == nil {
		return false
	}
	r.current = r.last
	r.current.inCaptured = strings.Contains(strings.ToLower(groups[0]), "stdout")
	return true
}
