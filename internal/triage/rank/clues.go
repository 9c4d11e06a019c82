package rank

import (
	"math"
	"slices"
	"strings"
)

type Weights struct {
	Ambiguity, Untyped, Typed, Decay, Implicit, Upward, PassPower, Floor                                          float64
	Reach, Nearby, Passing, Frame, FrameLine, FrameFile, UnitWords, LineWords, Name, Named, Sibling, Size, Quoted float64
	Test, FailingTest, Diagnostic                                                                                 float64
}

var W = Weights{Ambiguity: 0.3, Untyped: 0.1, Typed: 0.2, Decay: 0.85, Implicit: 0.1, Upward: 0.8, PassPower: 1, Floor: 0.01,
	Reach: 1.2, Nearby: 1, Passing: 0.7, Frame: 2, FrameLine: 2, FrameFile: 0.5, UnitWords: 0.5, LineWords: 1, Name: 1.5, Named: 0.5, Sibling: 0.7, Size: 0.1, Quoted: 1,
	Test: -3, FailingTest: 0, Diagnostic: 5}

// unitScore is the log of how likely a symptom is if a line of the unit is wrong.
func (p *program) unitScore(s *symptom, u *unit) float64 {
	score := W.Reach * math.Log(W.Floor+s.reach.sureness[u.index])
	if u.inTests {
		return score
	}
	score += W.Nearby * s.nearby.sureness[u.index]
	if depth := slices.Index(s.frames, u); depth >= 0 {
		score += W.Frame / math.Sqrt(float64(1+depth))
	}
	if s.hasFile(u.source) {
		score += W.FrameFile
	}
	if s.test != nil && stem(s.test.source.path) == stem(u.source.path) {
		score += W.Sibling
	}
	var shared float64
	for word := range u.words {
		if s.words[word] {
			shared += math.Pow(p.rarity.of(word), 2)
		}
	}
	score += W.UnitWords * math.Log1p(shared)
	score += W.Name * p.rarity.likeness(u.name, s.Test)
	if s.words[strings.ToLower(u.name)] {
		score += W.Named
	}
	return score
}

func (s *symptom) hasFile(file *source) bool {
	return slices.ContainsFunc(s.frames, func(frame *unit) bool { return frame.source == file })
}

// depthOf returns where in the trace a changed line is, or -1.
func (s *symptom) depthOf(c change) int {
	for depth, place := range s.Trace {
		if place.Line == c.now && place.File == c.unit.source.path && !c.replaced {
			return depth
		}
	}
	return -1
}

// lineScore adds what singles a line out within its unit.
func (p *program) lineScore(s *symptom, c change, words []string) (score float64) {
	if depth := s.depthOf(c); depth == 0 && s.Test == "" {
		score += W.Diagnostic
	} else if depth >= 0 && !c.unit.inTests {
		score += W.FrameLine / float64(1+depth)
	}
	if c.unit.inTests {
		return score
	}
	var shared float64
	for _, word := range words {
		if s.words[word] {
			shared += math.Pow(p.rarity.of(word), 2)
		}
	}
	if s.quotes(c.Text) != "" {
		score += W.Quoted
	}
	return score + W.LineWords*math.Log1p(shared)
}

// quotes returns a stretch of a string in the line that the failure's output has too.
func (s *symptom) quotes(text string) string {
	const shortest = 8
	for i, literal := range strings.Split(text, `"`) {
		if i%2 == 0 {
			continue
		}
		for j, piece := range strings.Split(literal, "%") {
			if j > 0 && piece != "" {
				piece = piece[1:] // the verb
			}
			if len(piece) >= shortest && strings.Contains(s.Output, piece) {
				return piece
			}
		}
	}
	return ""
}
