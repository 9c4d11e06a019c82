package cilog

import (
	"strconv"
	"strings"
)

func gotestsumMarks() []mark {
	return []mark{
		prefixed(`$`, partStarts(gotestsumSummary), "=== Failed"),
		prefixed(`(\S+) +(?:(\S+) )?(?:\(re-run (\d+)\) )?\((?:[\d.]+s|unknown)\)$`, gotestsumFailed, "=== FAIL: "),
		prefixed(``, gotestsumSkipped, "=== SKIP: "),
		prefixed(`$`, sectionEnds, "=== Errors", "=== Skipped"),
		prefixed(`(\S*?)\.?((?:Test|Example|Fuzz)\S*) (?:\(re-run \d+\) )?\([\d.]+s\)$`,
			gotestsumLine, "FAIL ", "PASS "),
		prefixed(``, sectionEnds, "✖  ", "∅  "), // a package
		prefixed(`(\d+) runs, `, gotestsumReran, "DONE "),
		prefixed(`\d+ tests?(?:, \d+ skipped)? in `, toolPassed, "DONE "),
		prefixed(`\d+ tests?, `, toolFailed, "DONE "),
	}
}

const gotestsumSummary part = "gotestsum's failed tests"

func gotestsumFailed(r *plainReader, groups []string) bool {
	s := &section{testID: r.id(groups[2]), directory: groups[1], isIndented: groups[2] != ""}
	s.scope = groups[1]
	rerun, _ := strconv.Atoi(groups[3]) // the first run has no number
	s.attempt = rerun + 1
	r.start(s)
	return true
}

// gotestsumSkipped is followed by the reason, which is no failure.
func gotestsumSkipped(r *plainReader, _ []string) bool {
	r.current = &section{isIndented: true}
	return true
}

// gotestsumLine ends a test's output in the format "testname".
func gotestsumLine(r *plainReader, groups []string) bool {
	r.endGoPackage(groups[1])
	if strings.HasPrefix(groups[0], "PASS") {
		r.found.passed(testID{job: r.id("").job, scope: groups[1], name: groups[2]})
	}
	return true
}

// gotestsumReran ends a summary that lists each failed attempt. A test that is not in the last run has passed.
// While attempts are left, gotestsum prints the same line with no list before it.
func gotestsumReran(r *plainReader, groups []string) bool {
	if r.part != gotestsumSummary {
		return true
	}

	runs, _ := strconv.Atoi(groups[1]) // only digits
	lastRun := map[testID]int{}
	for _, s := range r.found.sections[certain] {
		lastRun[s.testID] = max(lastRun[s.testID], s.attempt)
	}
	for _, s := range r.found.sections[certain] {
		if s.attempt > 0 && s.name != "" && lastRun[s.testID] < runs {
			r.found.declareFlaky(s.testID)
		}
	}
	return partEnds(r, groups)
}
