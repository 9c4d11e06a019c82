package rank

import (
	"math"
	"slices"
	"strings"
)

// A literal is a stretch of a string in the code that would be printed as it is.
type literal struct {
	sourceLine
	text string
}

// findLiterals returns those outside the tests whose words are all in the failures' output.
func (a *analysis) findLiterals() (found []literal) {
	printed := map[string]bool{}
	for _, s := range a.symptoms {
		for _, word := range s.words {
			printed[word] = true
		}
	}
	isUnprinted := func(word string) bool { return !printed[word] }

	for _, u := range a.units {
		// Each source has one unit of this kind, and the units are in a fixed order.
		if u.kind != fileKind {
			continue
		}

		for i, line := range u.source.lines {
			isCode := !line.inComment && hasCode(line.text)
			if line.unit.inTests || !isCode {
				continue
			}
			for _, text := range literalsIn(line.text) {
				if words := distinctWords(text); len(words) > 0 && !slices.ContainsFunc(words, isUnprinted) {
					found = append(found, literal{sourceLine{u.source, i + 1}, text})
				}
			}
		}
	}
	return found
}

// literalsIn returns the fixed stretches of a line's strings. The first quote decides which kind is looked for.
func literalsIn(line string) (texts []string) {
	quote := strings.IndexAny(line, "\"'`")
	if quote < 0 {
		return nil
	}

	for i, piece := range strings.Split(line, line[quote:quote+1]) {
		if isQuoted := i%2 == 1; isQuoted {
			texts = append(texts, fixedStretches(piece)...)
		}
	}
	return texts
}

// fixedStretches splits a string at what is filled in, as %d, {name} or ${name}, and keeps the long pieces.
func fixedStretches(format string) (texts []string) {
	const shortest = 8

	for format != "" {
		end := strings.IndexAny(format+"%", "%{$")
		if end >= shortest {
			texts = append(texts, format[:end])
		}

		format = format[end:]
		if strings.HasPrefix(format, "%") {
			format = format[min(2, len(format)):]
		} else {
			_, format, _ = strings.Cut(format, "}")
		}
	}
	return texts
}

// addQuotes treats the line that printed a message as one more place in the trace.
func (e *evidence) addQuotes(s *symptom) {
	var shown []sourceLine
	for _, l := range e.literals {
		isLineKnown := len(shown) > 0 && shown[len(shown)-1] == l.sourceLine
		if !isLineKnown && strings.Contains(s.printed, l.text) {
			shown = append(shown, l.sourceLine)
			e.quotes[l.sourceLine] = l.text
		}
	}

	share := e.importance[s] / math.Sqrt(float64(len(shown)))
	printers := map[*unit]bool{}
	nearest := map[sourceLine]float64{}
	var calls []call
	for _, at := range shown {
		printers[at.line().unit] = true
		note := func(line sourceLine, nearness float64) { nearest[line] = max(nearest[line], nearness) }
		calls = append(calls, e.leadUpTo(at, note)...)
	}

	for u := range printers {
		e.ofUnits[u.index][printer] += share
	}
	for line, nearness := range nearest {
		e.ofLine(line)[beforeMessage] += share * nearness
	}
	e.addReach(nearMessage, s, calls)
}
