package cilog

import (
	"slices"
	"strings"

	"provenance/internal/base/lazy"
)

const (
	maxMessageBytes = 500
	maxMessageLines = 4
)

var (
	// headline starts the statement of an error. Its group is what to leave out.
	headline = lazy.Regexp(`^(E +|error: (?:\|-)?|Error: {2,}|Error:\s*\t|Error Message:|Failure/Error: )|` +
		`^(?:panic|fatal error): |^[\w.:$\\]*(?:Error|Exception|Failure)(?: \[\w+\])?(?::|$)`)
	// decoration is a stack frame, a quoted line of source, or a rule.
	decoration = lazy.Regexp(`^(?:at |❯ |File "|goroutine \d|note: |[sS]tack ?(?:back)?[tT]race|thread '|Traceback |` +
		`Test: |running tests:|code: |exit status |\[signal |>? *\d* ?\||[-=_ ]{3,}$|[-+] (?:Expected|Received)$|` +
		`\+ expected - actual|(?:(?:# )?\S+|/.+):\d+(?::in .*)?$|Call log:|` + "```)")
	leadingPlace = lazy.Regexp(`^\S+\.\w+:\d+:(?: |$)`)
)

// messageIn returns the few lines that say what went wrong, as one.
func messageIn(lines []string) string {
	isHeadline := func(line string) bool { return headline().MatchString(strings.TrimSpace(line)) }
	start := max(0, slices.IndexFunc(lines, isHeadline))

	var taken []string
	for _, line := range lines[start:] {
		line = strings.TrimSpace(line)
		place := leadingPlace().FindString(line)
		startsAnother := place != "" || decoration().MatchString(line)
		isOver := len(taken) > 0 && startsAnother
		if isOver || len(taken) == maxMessageLines {
			break
		}

		if match := headline().FindStringSubmatch(line); match != nil {
			line = line[len(match[1]):]
		}
		line = strings.TrimPrefix(line, place)
		if line != "" && !decoration().MatchString(line) {
			taken = append(taken, line)
		}
	}
	return oneLine(strings.Join(taken, " "))
}

func oneLine(text string) string {
	return Cut(strings.Join(strings.Fields(text), " "), maxMessageBytes)
}
