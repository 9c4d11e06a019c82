package rank

import (
	"math"
	"strings"
	"unicode"
)

// A shape has the first of a line's clues: those that the commit alone decides.
type shape [shapeCount]float32

// addShapes says of each line of one commit how likely it is to change what the code does.
func addShapes(changes []change) {
	// sides counts how often the commit adds each line, and how often it removes it.
	sides := map[string][2]int{}
	inUnit := map[*unit]int{}
	inFile := map[*source]int{}
	codeLines := 0
	for _, c := range changes {
		key := withoutFormatting(c.Text)
		count := sides[key]
		count[c.side()]++
		sides[key] = count

		inUnit[c.unit]++
		inFile[c.unit.source]++
		if !c.unit.inTests && IsCode(c.File) {
			codeLines++
		}
	}

	for i := range changes {
		c := &changes[i]
		count := sides[withoutFormatting(c.Text)]
		inCode := IsCode(c.File)
		isOnOtherSideToo := count[1-c.side()] >= count[c.side()]

		c.shape = shape{
			commitSize:      logOf(codeLines),
			fileSize:        logOf(inFile[c.unit.source]),
			unitSize:        logOf(inUnit[c.unit]),
			removed:         oneIf(c.Removed),
			replaced:        oneIf(c.replaced),
			rewritten:       oneIf(c.rewrites),
			cosmetic:        oneIf(isOnOtherSideToo),
			condition:       oneIf(inCode && decides(c.Text)),
			declaration:     oneIf(inCode && declares(*c)),
			outsideFunction: oneIf(inCode && c.unit.kind != functionKind),
			dataFile:        oneIf(!inCode),
			prose:           oneIf(IsDocumentation(c.File)),
			testCode:        oneIf(c.unit.inTests),
		}
	}
}

// side is 0 for an added line, and 1 for a removed one.
func (c change) side() int { return int(oneIf(c.Removed)) }

// decides is true of a branch, and of a part of a condition.
func decides(text string) bool {
	return isBranch(text) || strings.Contains(text, "&&") || strings.Contains(text, "||")
}

// declares is true of an import, an attribute and the head of a function or type.
func declares(c change) bool {
	isHead := c.now == c.unit.first && c.unit.kind != variableKind
	return isHead || strings.HasPrefix(c.Text, "@") || importLine().MatchString(c.Text)
}

// withoutFormatting is what is left of a line however it is formatted.
func withoutFormatting(text string) string {
	text, _, _ = strings.Cut(text, " //")
	for _, filler := range []string{"final ", "this."} {
		text = strings.ReplaceAll(text, filler, "")
	}

	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("{};,", r) {
			return -1
		}
		return r
	}, text)
}

func logOf(count int) float32 { return float32(math.Log(float64(max(count, 1)))) }

func oneIf(isTrue bool) float32 {
	if isTrue {
		return 1
	}
	return 0
}

func (s *shape) likelihood() float64 {
	var sum float64
	for i, clue := range s {
		sum += weights[i] * float64(clue)
	}
	return math.Exp(sum)
}
