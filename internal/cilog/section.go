package cilog

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	maxMessageBytes = 500
	maxMessageLines = 4
	maxTrace        = 40
)

// declaration is how TAP gives the place where a test starts, which is not where it failed.
const declaration = "location: "

// A section is what was printed about one failure.
type section struct {
	test      string
	directory string
	grade     grade
	lines     []string
	size      int
	hasCrash  bool
	// isIndented is true of a Go test's report. What follows it at the margin is the next test's printing.
	isIndented bool
	isSuite    bool
}

func (s *section) isFull() bool { return s.size >= maxOutputBytes }

func (s *section) add(line string) {
	if !s.isFull() {
		s.lines, s.size = append(s.lines, line), s.size+len(line)+1
	}
}

// crashed makes room for the stack, however much the test printed before it.
func (s *section) crashed() {
	if !s.hasCrash {
		s.hasCrash, s.size = true, 0
	}
}

func (s *section) failure(files *Files) Failure {
	failure := Failure{Test: s.test, Output: strings.Join(s.lines, "\n")}
	var declared []Place
	for i, line := range s.lines {
		places := files.placesIn(line, s.directory)
		switch text := strings.TrimSpace(line); {
		case strings.HasPrefix(text, declaration):
			declared = places
		case text == "running tests:" && failure.Test == "" && i+1 < len(s.lines): // go test's timeout
			failure.Test, _, _ = strings.Cut(strings.TrimSpace(s.lines[i+1]), " ")
		default:
			failure.Trace = append(failure.Trace, places...)
		}
	}
	// Python prints the innermost call last.
	if len(failure.Trace) > 0 && strings.HasSuffix(failure.Trace[0].File, ".py") {
		slices.Reverse(failure.Trace)
	}
	seen := map[Place]bool{}
	failure.Trace = slices.DeleteFunc(append(failure.Trace, declared...), func(place Place) (drop bool) {
		drop, seen[place] = seen[place] || len(seen) >= maxTrace, true
		return drop
	})
	if len(failure.Trace) > 0 {
		failure.Place = failure.Trace[0]
	}
	failure.Message = messageIn(s.lines)
	return failure
}

var (
	// headline starts the statement of an error. Its group is what to leave out.
	headline = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(E +|error: (?:\|-)?|Error: {2,}|Error:\s*\t)|^(?:panic|fatal error): |^[\w.]*(?:Error|Exception)(?: \[\w+\])?(?::|$)`)
	})
	// apparatus is a stack frame, a quoted line of source, or a rule.
	apparatus = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:at |❯ |File "|goroutine \d|note: |stack backtrace|thread '|Traceback |Test: |running tests:|code: |location: |exit status |\[signal |>? *\d* ?\||[-=_ ]{3,}$|[-+] (?:Expected|Received)$)`)
	})
	leadingPlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\S+\.\w+:\d+:(?: |$)`) })
)

// messageIn returns the few lines that say what went wrong, as one.
func messageIn(lines []string) string {
	start := max(0, slices.IndexFunc(lines, func(line string) bool { return headline().MatchString(strings.TrimSpace(line)) }))
	var words []string
	taken := 0
	for _, line := range lines[start:] {
		line = strings.TrimSpace(line)
		place := leadingPlace().FindString(line)
		if taken == maxMessageLines || taken > 0 && (place != "" || apparatus().MatchString(line)) {
			break
		}
		if match := headline().FindStringSubmatch(line); match != nil {
			line = line[len(match[1]):]
		}
		if line = strings.TrimPrefix(line, place); line != "" && !apparatus().MatchString(line) {
			words, taken = append(words, strings.Fields(line)...), taken+1
		}
	}
	return Cut(strings.Join(words, " "), maxMessageBytes)
}
