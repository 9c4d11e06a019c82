package cilog

import (
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

// saysFailed is a line in which a tool says that the run failed.
var saysFailed = anyOf(
	// Test runners.
	`^(?:--- )?FAIL(?:ED|URES?)?\b`,
	`^(?:not ok \d|test result: FAILED|Failed! |panic: |\(fail\) |ERRORS!)`,
	`^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:fail|failed|failing|errors?)(?:$|,| in )`,
	`^(?:Tests?|Test Suites|Test Files|Summary):? .*\b[1-9]\d* failed`,
	`^[#ℹ] fail [1-9]`,
	`^(?:DONE |Executed )?\d+ (?:examples?|runs?|tests?|doctests?),.* [1-9]\d* (?:failures?|errors?)`,
	`Tests run: .*(?:Failures|Errors): [1-9]`,
	`^\d+% tests passed, [1-9]`,
	`^Tests Passed: \d+, Failed: [1-9]`, `^[\d:]+ \+\d.*: Some tests failed`,

	// Compilers and linters.
	`\berror (?:TS|CS)\d+`,
	`^error(?:\[E\d+\]|: could not compile|: test failed)`,
	`^(?:vet(?:\.exe)?: )?\S+\.go:\d+:\d+: `,
	`^\S+:\d+(?::\d+)?: (?:fatal )?error\b`,
	`^(?:Found [1-9]\d* errors?(?:\.?$| in )|[1-9]\d* issues?:|✖ \d+ problems? \([1-9])`,
	`^(?:Failed to compile|error during build|go: .*(?:cannot|not found|updates to go\.mod))`, `missing go\.sum`,

	// Whatever ran them.
	`\bBUILD FAIL(?:ED|URE)`, `^Build FAILED`, `\*\* \w+ FAILED \*\*`, `Build did NOT complete`,
	`^(?:g?make(?:\[\d+\])?: \*\*\* |ninja: build stopped|task: Failed to run|error: Recipe .* failed)`,
	`^(?:npm error|npm ERR!|error Command failed)`, `ELIFECYCLE`, `ERR_PNPM`, `ERROR +(?:task|run) failed`,
	`^(?:error: |Command |ERROR: ).*exited (?:with code |\()[1-9]`,
	programNotFound,
)

// saysExpected is for a failure that the runner does not count.
var saysExpected = lazy.Regexp(`^not ok .* # (?i:todo|skip)`)

// saysPassed is a line in which a tool says that the run, or a part of it, went well.
var saysPassed = anyOf(
	// Test runners.
	`^(?:PASS$|OK(?:$| \()|ok\s+\S+\s+(?:\d|\(cached\))|test result: ok|Passed! |100% tests passed)`,
	`^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* pass(?:ed|ing)\b`,
	`^(?:Tests?|Test Suites|Test Files|Summary):? .*\b[1-9]\d* passed`,
	`^(?:[#ℹ] fail 0|0 fail)$`,
	`^(?:Executed )?\d+ (?:examples?|runs?|tests?|doctests?),.* 0 failures`,
	`^DONE \d+ tests?`, `^All tests passed`, `^Tests Passed: [1-9]\d*, Failed: 0`,
	`^[\d:]+ \+\d.*: All tests passed`,

	// Compilers and linters.
	`^(?:0 issues\.|All checks passed|Success: no issues|Found 0 errors|0 errors, |No issues found)`,
	`^(?:Checked \d+ files? in \d|✖ \d+ problems? \(0 errors)`, ` no offenses detected`,
	"^Finished `?(?:dev|release|test)\\b",
	`^(?:✓ )?(?:built in \d|Compiled successfully)`, `^Build complete!`, `Build success in \d`,

	// Whatever ran them.
	`\bBUILD SUCCESS`, `^Build succeeded`, `\*\* \w+ SUCCEEDED \*\*`, `Build completed successfully`,
	`Successfully ran targets?`, `^congratulations :\)`, `^nox > Session .* was successful`, `^Finished in [\d.]+m?s$`,
)

// sumsUp is a line of saysPassed that would also have told of any failure.
var sumsUp = anyOf(
	`^(?:Tests?|Test Suites|Test Files):? `, ` passed.* in \d`, `^(?:[#ℹ] fail 0|0 fail|0 issues\.)$`,
	`BUILD SUCCESS`, `^Tests Passed: `,
)

// isOfTests is a line of saysFailed or saysPassed that only a test runner prints.
var isOfTests = anyOf(
	`^(?:--- FAIL|FAIL\s|not ok \d|ok\s|OK \(|test result: |(?:Passed|Failed)! |\(fail\) |Tests?\b|Summary|All tests)`,
	`\d+%? (?:pass(?:ed|ing)|fail(?:ed|ing)?|examples?|runs?|tests?)\b`, `^[#ℹ] fail `,
	`: (?:All|Some) tests `,
)

// testsNothing is how a runner says that it has passed without running a test.
var testsNothing = anyOf(`\[no tests to run\]$`, `^test result: ok\. 0 passed`)

// programNotFound is a shell's line about a program that it lacks.
const programNotFound = `^(?:\S*sh|\(eval\)):.*(?:command )?not found`

// banner is how a package manager says which script it is starting.
var banner = lazy.Regexp(`^[>$] \S`, `^(?:yarn run v|Done in \d)`)

// complains is a line that may say why something failed.
var complains = lazy.Regexp(`(?i)\b(?:error|panic|assert\w*|expected|want)\b`, `\w\.\w+:\d+`, programNotFound)

// failureSigns has a part of everything that saysFailed matches, and passSigns the same for saysPassed.
// They spare the patterns most lines of a long output.
var (
	failureSigns = []string{
		"FAIL", "ail", "rror", "ERR", "ELIFE", "not ok", "panic", ".go:", "go: ", "go.sum", "ssue", "✖", "***",
		"stopped", "NOT", "not found", "exited", "tests passed, ",
	}
	passSigns = []string{
		"ok", "OK", "PASS", "ass", "ail", "rror", "ssue", "DONE", "Checked", "offenses", "Finished", "built in",
		"ucce", "UCCE", "complete!", "congrat",
	}
)

func hasSign(line string, signs []string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(line, sign) })
}

// anyOf tries its patterns one by one. Each then rules a line out at its start, as one long alternation cannot.
func anyOf(expressions ...string) func(line string) bool {
	matchers := make([]func(string) bool, len(expressions))
	for i, expression := range expressions {
		matchers[i] = lazy.Matcher(expression)
	}

	return func(line string) bool {
		return slices.ContainsFunc(matchers, func(matches func(string) bool) bool { return matches(line) })
	}
}
