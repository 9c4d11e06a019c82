package rank

import (
	"math"
	"slices"
	"strings"
)

// perLineUp is how much of its suspicion a line passes to the one before it.
const perLineUp = 0.8

func (e *evidence) addTrace(s *symptom) {
	say := e.say[s]
	var checks []call
	innermost := !s.hung()
	for depth, place := range s.Trace {
		at := spot{e.sources[place.File], place.Line}
		frame := s.frames[depth]
		if s.isDiagnostic() {
			e.ofLine(at)[diagnosed] += say
		}
		if frame.inTests || s.isDiagnostic() || s.hung() {
			checks = append(checks, e.leadUpTo(at, func(spot, float64) {})...)
		}
		if frame.inTests {
			e.ofLine(at)[assertion] += say
			continue
		}

		isFirstOfUnit := depth == slices.Index(s.frames, frame)
		if isFirstOfUnit && s.hung() {
			e.ofUnits[frame.index][inStack] += say
		} else if isFirstOfUnit {
			e.ofUnits[frame.index][inStack] += say / math.Sqrt(float64(1+depth))
		}

		// A panic on purpose only passes on what went wrong elsewhere.
		if innermost && !strings.HasPrefix(at.at(at.number).text, "panic(") {
			innermost = false
			e.ofUnits[frame.index][crashSite] += say
			e.leadUpTo(at, func(line spot, nearness float64) { e.ofLine(line)[beforeCrash] += say * nearness })
		}
	}

	// With no line to go by, any of the test's calls may be the one.
	hasLine := len(s.Trace) > 0 && s.Trace[0].Line > 0
	if !hasLine && s.test != nil {
		for _, c := range s.test.calls {
			checks = append(checks, call{c.to, c.certainty / 2})
		}
	}
	e.addReach(nearCheck, s, checks)
}

func (e *evidence) addReach(clue int, s *symptom, starts []call) {
	for i, sureness := range e.reachFrom(starts, 0.01).sureness {
		e.ofUnits[i][clue] += e.say[s] * sureness
	}
}

// leadUpTo visits a line and those before it in its unit, and returns the code that they call.
func (e *evidence) leadUpTo(at spot, visit func(line spot, nearness float64)) (calls []call) {
	const faintest = 0.05
	owner := at.at(at.number).unit
	at.number = min(at.number, len(at.lines))
	for nearness := 1.0; at.number > 0 && at.at(at.number).unit == owner && nearness > faintest; at.number-- {
		text := at.at(at.number).text
		if !saysSomething(text) {
			continue
		}

		visit(at, nearness)
		for _, identifier := range identifiersIn(text) {
			calls = append(calls, e.callsOf(owner, identifier, nearness)...)
		}
		nearness *= perLineUp
	}
	return slices.DeleteFunc(calls, func(c call) bool { return c.to.inTests })
}
