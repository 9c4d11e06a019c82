package cilog

import (
	"regexp"
	"strings"
	"sync"
)

// A meaning says what a mark does to the lines after it. Its argument is the mark's first group.
type meaning int

const (
	testRuns    meaning = iota // they belong to a test whose outcome is not yet known
	testPassed                 // that test is of no interest
	testFailed                 // they belong to a failed test
	suiteStarts                // a group of tests starts, which fails when one of them does
	testListed                 // a summary names a failed test, on this line alone
	crash                      // they are a stack, of the test that was running if there is one
	strayError                 // they are an exception, unless they are a test's output
	packageEnds                // the tests before were this Go package's
	directory                  // paths are relative to this directory
	sectionEnds                // they belong to no failure
)

// A mark is a line that a tool prints about its own progress.
type mark struct {
	// prefix starts the line, after any indentation. It spares the pattern nearly every line.
	prefix  string
	pattern *regexp.Regexp
	meaning meaning
}

var marks = sync.OnceValue(func() *[256][]mark {
	var byFirstByte [256][]mark
	add := func(meaning meaning, rest string, prefixes ...string) {
		for _, prefix := range prefixes {
			pattern := regexp.MustCompile("^" + regexp.QuoteMeta(prefix) + rest)
			byFirstByte[prefix[0]] = append(byFirstByte[prefix[0]], mark{prefix, pattern, meaning})
		}
	}
	// go test
	add(testRuns, ` +(\S+)$`, "=== RUN", "=== CONT", "=== NAME")
	add(testPassed, `(\S+)`, "--- PASS: ", "--- SKIP: ")
	add(testFailed, `(\S+)`, "--- FAIL: ")
	add(sectionEnds, ``, "=== PAUSE")
	add(crash, ``, "panic: ", "fatal error: ")
	add(packageEnds, `\s+(\S+)\s+(?:\d+\.\d+s|\(cached\)|\[\w+ failed\])`, "FAIL", "ok")
	add(directory, `([\w.-]+(?:/[\w.-]+)+)(?: \[.*\])?$`, "# ")
	// pytest and unittest
	add(testFailed, `_* (?:ERROR (?:at \w+ of|collecting) )?([^_ ].*?|_\S.*?) _+$`, "_")
	add(testListed, `(\S+?\.py::.+?)(?: - .*)?$`, "FAILED ", "ERROR ")
	add(testFailed, `(\w+) \([\w.]+\)`, "FAIL: ", "ERROR: ")
	add(strayError, ``, "Traceback (most recent call last):")
	add(directory, `([^,]+)`, "rootdir: ")
	add(sectionEnds, `\d+ tests? in `, "Ran ")
	add(sectionEnds, `=*(?: .* =+)?$`, "==========")
	add(sectionEnds, `-* (?:generated xml|coverage)`, "---")
	// jest, vitest and node
	add(sectionEnds, `$`, "● Console", "✖ failing tests:", "Summary of all failing tests")
	add(testFailed, `(.+)`, "● ")
	add(testFailed, ` +(?:\|.*?\| +)?\S.*? > (.+)`, "FAIL")
	add(testFailed, ` +(\S.*?) \[ .* \]$`, "FAIL")
	add(directory, ` +v\d\S* (.+)`, "RUN")
	add(suiteStarts, `(.+)`, "▶ ")
	add(testFailed, `(.+) \([\d.]+m?s\)$`, "✖ ")
	add(sectionEnds, `.* # (?i:todo|skip)`, "not ok ")
	add(testFailed, `\d+ (?:- )?(.+)`, "not ok ")
	add(strayError, `\b.*: `, "Error", "TypeError", "ReferenceError", "SyntaxError", "RangeError", "AssertionError")
	add(sectionEnds, `(?: |$)`, "FAIL", "PASS", "Test Suites:", "Test Files", "✔", "✓", "ℹ", "# Subtest:", "test at")
	add(sectionEnds, `\d`, "ok ", "1..")
	add(sectionEnds, ``, "⎯⎯⎯")
	// cargo
	add(testFailed, `(.+) stdout ----$`, "---- ")
	add(testListed, `(.+) \.\.\. FAILED$`, "test ")
	add(crash, `.*' (?:\(\d+\) )?panicked at `, "thread '")
	add(directory, `\S+ v\S+ \((.+)\)$`, "Compiling ", "Checking ")
	add(sectionEnds, ``, "failures:", "test result: ")
	// make and the CI systems
	add(directory, `(?:\[\d+\])?: Entering directory .(.+).$`, "make")
	add(sectionEnds, ``, "##[group]", "##[endgroup]", "##[section]", "::group::", "::endgroup::", "section_start:", "section_end:", "Process completed with exit code")
	return &byFirstByte
})

// markOf returns the meaning and argument of a line that has no indentation, if it is a mark.
func markOf(line string) (meaning, string, bool) {
	if line == "" {
		return 0, "", false
	}
	for _, mark := range marks()[line[0]] {
		if !strings.HasPrefix(line, mark.prefix) {
			continue
		}
		if match := mark.pattern.FindStringSubmatch(line); match != nil {
			return mark.meaning, append(match, "")[1], true
		}
	}
	return 0, "", false
}
