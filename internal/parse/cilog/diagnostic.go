package cilog

import (
	"strconv"
	"strings"

	"provenance/internal/base/lazy"
)

var (
	// placeFirst is "FILE:LINE:COLUMN: MESSAGE", and the forms that tsc and MSBuild give it.
	placeFirst = lazy.Regexp(`^(?:vet(?:\.exe)?: )?(\S.*?)(?::(\d{1,9})(:\d+)?|\((\d{1,9})(,\d+)\))(?::| -) +(.+)`)
	// levelFirst is how Maven and Kotlin pass on a compiler's message.
	levelFirst = lazy.Regexp(`^(?:\[(ERROR|WARN(?:ING)?)\]|([ew]):) (?:file://)?(\S.*?\.\w+)` +
		`(?::\[|: \(|:)(\d{1,9})(?:[,:] ?\d+)?[\])]?:? +(.+)`)
	// underFile is eslint's "LINE:COLUMN  error  MESSAGE", under a line with the file's name.
	underFile = lazy.Regexp(`^ +(\d{1,9}):\d+ +((?:error|warning) .+)`)

	warning = lazy.Regexp(`^(?i:warning|note|info|help|remark)\b|^\w+Warning: `)
	// shellcheck fails at any level.
	shellcheckCode = lazy.Regexp(`\[SC\d+\]$`)
)

// diagnostic reads a line from a compiler or linter. It returns nil unless that is about a file of the repository.
func (r *plainReader) diagnostic(line string) *section {
	if !mayHaveLineNumber(line) {
		return nil
	}

	var file, number, message string
	level := certain
	if written, under := strings.CutPrefix(strings.TrimSpace(line), "--> "); under {
		// rustc and ruff put the place under the message.
		if places := r.found.files.placesIn(written, r.directory); len(places) > 0 {
			return diagnosed(places[0], r.heading, level)
		}
	} else if match := underFile().FindStringSubmatch(line); match != nil {
		file = r.heading
		number = match[1]
		message = match[2]
	} else if match := levelFirst().FindStringSubmatch(line); match != nil {
		file = match[3]
		number = match[4]
		message = match[5]
		if match[1] != "ERROR" && match[2] != "e" {
			level = mild
		}
	} else if match := placeFirst().FindStringSubmatch(line); match != nil {
		file = match[1]
		number = match[2] + match[4]
		message = match[6]
		// With neither a column nor the word, it may be a line from the program's own logger.
		if match[3]+match[5] == "" && !strings.HasPrefix(message, "error") {
			level = doubtful
		}
	}

	place := Place{File: r.found.files.find(file, r.directory)}
	if place.File == "" {
		return nil
	}
	place.Line, _ = strconv.Atoi(number) // at most nine digits
	return diagnosed(place, message, level)
}

func diagnosed(place Place, message string, level grade) *section {
	if shellcheckCode().MatchString(message) {
		level = doubtful
	} else if warning().MatchString(message) {
		level = mild
	}
	return &section{diagnosed: place, lines: []string{oneLine(message)}, grade: level}
}

// mayHaveLineNumber spares the patterns most lines.
func mayHaveLineNumber(line string) bool {
	for i := 1; i < len(line); i++ {
		opens := line[i-1] == ':' || line[i-1] == '(' || line[i-1] == '['
		if opens && '1' <= line[i] && line[i] <= '9' {
			return true
		}
	}
	return false
}
