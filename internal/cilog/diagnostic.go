package cilog

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

var (
	// placeFirst is "FILE:LINE:COLUMN: MESSAGE", and tsc's two forms of it.
	placeFirst = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:vet: )?(\S.*?)(?::(\d{1,9})(:\d+)?|\((\d{1,9})(,\d+)\))(?::| -) +(.+)`)
	})
	// underFile is eslint's "LINE:COLUMN  error  MESSAGE", under a line with the file's name.
	underFile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ +(\d{1,9}):\d+ +((?:error|warning) .+)`)
	})
	mild = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:warning|note|info|help)\b|^\w+Warning: `) })
)

// diagnostic reads a line from a compiler or linter, if it is about a file of the repository.
func (r *plainReader) diagnostic(line string) (failure Failure, grade grade, ok bool) {
	if !mayHaveLineNumber(line) {
		return Failure{}, 0, false
	}
	files, text := r.found.files, strings.TrimSpace(line)
	// rustc and ruff put the place under the message.
	if written, under := strings.CutPrefix(text, "--> "); under {
		if places := files.placesIn(written, r.directory); len(places) > 0 {
			failure.Place, failure.Message = places[0], r.heading
		}
	} else if match := underFile().FindStringSubmatch(line); match != nil {
		failure.File, failure.Message = files.find(r.heading, r.directory), match[2]
		failure.Line, _ = strconv.Atoi(match[1])
	} else if match := placeFirst().FindStringSubmatch(line); match != nil {
		failure.File, failure.Message = files.find(match[1], r.directory), match[6]
		failure.Line, _ = strconv.Atoi(match[2] + match[4])
		// With neither a column nor the word, it may be a line from the program's own logger.
		if match[3]+match[5] == "" && !strings.HasPrefix(failure.Message, "error") {
			grade = doubtful
		}
	}
	if failure.File == "" {
		return Failure{}, 0, false
	}
	if mild().MatchString(failure.Message) {
		grade = doubtful
	}
	failure.Message = Cut(strings.Join(strings.Fields(failure.Message), " "), maxMessageBytes)
	failure.Trace, failure.Output = []Place{failure.Place}, failure.Message
	return failure, grade, true
}

// mayHaveLineNumber spares the patterns most lines.
func mayHaveLineNumber(line string) bool {
	for i := 1; i < len(line); i++ {
		if (line[i-1] == ':' || line[i-1] == '(') && '1' <= line[i] && line[i] <= '9' {
			return true
		}
	}
	return false
}
