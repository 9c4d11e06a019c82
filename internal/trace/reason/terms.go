package reason

import (
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"provenance/internal/base/words"
	"provenance/internal/session/activity"
)

// terms has the words of some code, each with how much it says that a sentence speaks of that code.
type terms map[string]float64

// The weights of a term, by where it stands. A whole name, such as roundPerLine, counts twice what a word does.
const (
	inLine    = 1.0
	nearLine  = 0.55
	inEdit    = 0.3
	inPath    = 0.4
	nearLines = 6
)

func termsOf(subject Subject) terms {
	t := terms{}
	add := func(text string, weight float64) {
		eachTerm(text, func(term string, isWholeName bool) {
			if isWholeName {
				t[term] = max(t[term], 2*weight)
			}
			t[term] = max(t[term], weight)
		})
	}

	add(path.Base(subject.Edit.Path), inPath)
	add(strings.Join(subject.Lines, "\n"), inLine)

	before, after := strings.Split(subject.Edit.Old, "\n"), strings.Split(subject.Edit.New, "\n")
	changed := inEdit
	if len(subject.Lines) == 0 {
		changed = nearLine
	}
	add(strings.Join(without(after, before), "\n"), changed)
	add(strings.Join(without(before, after), "\n"), changed)

	if len(subject.Lines) == 1 {
		add(surroundings(after, subject.Lines[0]), nearLine)
	}
	return t
}

func without(lines, others []string) (rest []string) {
	isOther := map[string]bool{}
	for _, line := range others {
		isOther[line] = true
	}
	for _, line := range lines {
		if !isOther[line] {
			rest = append(rest, line)
		}
	}
	return rest
}

// surroundings returns the lines near one of an edit's, and the last line above it that starts at the margin, as a function's does.
func surroundings(lines []string, wanted string) string {
	heading := ""
	for i, line := range lines {
		if line != "" && unicode.IsLetter(rune(line[0])) {
			heading = line
		}
		if strings.TrimSpace(line) == strings.TrimSpace(wanted) {
			return heading + "\n" + strings.Join(lines[max(0, i-nearLines):min(i+nearLines/2, len(lines))], "\n")
		}
	}
	return ""
}

// discountCommon lowers the terms that many of the sentences have, such as the project's name.
func (t terms) discountCommon(candidates []candidate) {
	counts := map[string]float64{}
	total := 50.0 // so that a few sentences say little about what is common
	for _, c := range candidates {
		for _, s := range c.sentences {
			total++
			for _, term := range s.terms {
				counts[term]++
			}
		}
	}

	for term, count := range counts {
		t[term] *= math.Log(total/count) / 2.5
	}
}

// shared weighs the terms that a sentence has. Each further one counts for less, so that a long sentence does not win by its length.
func (t terms) shared(s sentence) (sum float64) {
	var weights []float64
	for _, term := range s.terms {
		weights = append(weights, t[term])
	}

	slices.Sort(weights)
	for _, weight := range weights {
		sum = weight + 0.75*sum
	}
	return sum
}

// score says how well a sentence of a candidate would explain the code. One that cannot reach toBeat gets zero.
func (t terms) score(s sentence, c *candidate, toBeat float64) float64 {
	const shortest, forCause = 4, 1.7

	// The words just before an edit are about it, whichever names they use.
	score := t.shared(s)
	if c.Source == activity.Said && c.role == explanation && c.nearness > 0.8 {
		score += 0.6
	}
	if forCause*score <= toBeat || s.length < shortest {
		return 0
	}

	switch s = s.judged(); {
	case s.isFiller:
		return 0
	case s.givesCause:
		return forCause * score
	case c.Source != activity.Failure && s.length < 2*shortest:
		return 0.6 * score
	default:
		return score
	}
}

// commonWords say nothing, in English or in code.
const commonWords = " the and for not with that this from are was has have but you all any can its into when then than else " +
	"func return nil err error var const let def self true false null none new string int bool import type case range "

// eachTerm visits the words of a text, and each name that is made of several, in lower case and without endings.
func eachTerm(text string, visit func(term string, isWholeName bool)) {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }

	for name := range strings.FieldsFuncSeq(text, isBreak) {
		parts := words.Split(name)
		if len(parts) > 1 || strings.Contains(name, "_") {
			visit(strings.ToLower(name), true)
		}
		for _, part := range parts {
			if word := strings.ToLower(part); len(word) > 2 && !words.Has(commonWords, word) {
				visit(withoutEnding(word), false)
			}
		}
	}
}

// withoutEnding lets "rounding" and "rounds" meet "round".
func withoutEnding(word string) string {
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if stem, found := strings.CutSuffix(word, ending); found && len(stem) > 3 {
			return stem
		}
	}
	return word
}
