package rank

import (
	"math"
	"slices"
	"strings"
)

// perLineUp is how much of its suspicion a line passes to the one before it.
const perLineUp = 0.8

// addTrace adds the clues of the places in a failure's trace, and of the code that leads up to them.
func (e *evidence) addTrace(s *symptom) {
	importance := e.importance[s]
	// checks is the code that the lines before a failed assertion call.
	var checks []call
	seeksCrashSite := !s.hung()

	for depth, place := range s.Trace {
		at := sourceLine{e.sources[place.File], place.Line}
		frame := s.frames[depth]

		if s.isDiagnostic() {
			e.ofLine(at)[diagnosed] += importance
		}
		if frame.inTests || s.isDiagnostic() || s.hung() {
			checks = append(checks, e.leadUpTo(at, func(sourceLine, float64) {})...)
		}
		if frame.inTests {
			e.ofLine(at)[assertion] += importance
			continue
		}

		isFirstOfUnit := depth == slices.Index(s.frames, frame)
		if isFirstOfUnit && s.hung() {
			e.ofUnits[frame.index][inStack] += importance
		} else if isFirstOfUnit {
			e.ofUnits[frame.index][inStack] += importance / math.Sqrt(float64(1+depth))
		}

		// A panic on purpose only passes on what went wrong elsewhere.
		if seeksCrashSite && !strings.HasPrefix(at.line().text, "panic(") {
			seeksCrashSite = false
			e.ofUnits[frame.index][crashSite] += importance
			e.leadUpTo(at, func(line sourceLine, nearness float64) {
				e.ofLine(line)[beforeCrash] += importance * nearness
			})
		}
	}

	// If the log gives no line, any of the test's calls may be the one.
	hasLine := len(s.Trace) > 0 && s.Trace[0].Line > 0
	if !hasLine && s.test != nil {
		for _, c := range s.test.calls {
			checks = append(checks, call{c.to, c.certainty / 2})
		}
	}
	e.addReach(nearCheck, s, checks)
}

// addReach adds to a clue of each unit how surely some calls lead to it.
func (e *evidence) addReach(clue int, s *symptom, starts []call) {
	for i, sureness := range e.reachFrom(starts, 0.01).sureness {
		e.ofUnits[i][clue] += e.importance[s] * sureness
	}
}

// leadUpTo visits a line and those before it in its unit, and returns the code that they call.
func (e *evidence) leadUpTo(at sourceLine, visit func(line sourceLine, nearness float64)) (calls []call) {
	const faintest = 0.05
	owner := at.line().unit
	at.number = min(at.number, len(at.lines))

	for nearness := 1.0; nearness > faintest; at.number-- {
		if at.number <= 0 || at.line().unit != owner {
			break
		}
		text := at.line().text
		if !hasCode(text) {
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
