package cilog

import "strings"

const mochaFailures part = "mocha's failures"

func mochaMarks() []mark {
	return []mark{
		numbered(` passing \(`, toolPassed),
		numbered(` failing$`, partStarts(mochaFailures)),
		numbered(`\)(?: (.+)|$)`, mochaFailed).in(mochaFailures),
	}
}

// mochaFailed starts a title, which has a line for each suite and ends with a colon.
func mochaFailed(r *plainReader, groups []string) bool {
	const maxSuites = 12
	var titles []string

	var take func(text string) bool
	take = func(text string) bool {
		title, isLast := strings.CutSuffix(text, ":")
		titles = append(titles, title)
		if isLast || len(titles) > maxSuites {
			r.fail(strings.TrimSpace(strings.Join(titles, " ")))
		} else {
			r.continued = take
		}
		return true
	}
	return take(groups[1])
}
