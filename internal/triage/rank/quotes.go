package rank

import (
	"math"
	"slices"
	"strings"
)

// A literal is a stretch of a string in the code that would be printed as it is.
type literal struct {
	spot
	text string
}

// findLiterals returns those outside the tests whose words are all in the failures' output.
func (t *trial) findLiterals() (found []literal) {
	said := map[string]bool{}
	for _, s := range t.symptoms {
		for _, word := range s.words {
			said[word] = true
		}
	}
	isUnsaid := func(word string) bool { return !said[word] }

	for _, u := range t.units {
		if u.kind != fileKind {
			continue
		}
		for i, line := range u.source.lines {
			if line.unit.inTests || line.inComment || !saysSomething(line.text) {
				continue
			}
			for _, text := range literalsIn(line.text) {
				if words := distinctWords(text); len(words) > 0 && !slices.ContainsFunc(words, isUnsaid) {
					found = append(found, literal{spot{u.source, i + 1}, text})
				}
			}
		}
	}
	return found
}

func literalsIn(line string) (texts []string) {
	const shortest = 8
	quote := strings.IndexAny(line, "\"'`")
	if quote < 0 {
		return nil
	}
	for i, inside := range strings.Split(line, line[quote:quote+1]) {
		for i%2 == 1 && inside != "" {
			// What is filled in, as %d, {name} or ${name}, ends a stretch.
			end := strings.IndexAny(inside+"%", "%{$")
			if end >= shortest {
				texts = append(texts, inside[:end])
			}
			if inside = inside[end:]; strings.HasPrefix(inside, "%") {
				inside = inside[min(2, len(inside)):]
			} else {
				_, inside, _ = strings.Cut(inside, "}")
			}
		}
	}
	return texts
}

// addQuotes treats the line that printed a message as one more place in the trace.
func (e *evidence) addQuotes(s *symptom) {
	var shown []spot
	for _, l := range e.literals {
		if (len(shown) == 0 || shown[len(shown)-1] != l.spot) && strings.Contains(s.said, l.text) {
			shown = append(shown, l.spot)
			e.quotes[l.spot] = l.text
		}
	}

	share := e.say[s] / math.Sqrt(float64(len(shown)))
	printers := map[*unit]bool{}
	nearest := map[spot]float64{}
	var calls []call
	for _, at := range shown {
		printers[at.at(at.number).unit] = true
		note := func(line spot, nearness float64) { nearest[line] = max(nearest[line], nearness) }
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
