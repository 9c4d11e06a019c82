package patch

import (
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Op says what a diff does to a line. Its value is the line's sign in a patch.
type Op byte

// The operations.
const (
	Keep   Op = ' '
	Add    Op = '+'
	Remove Op = '-'
)

// Line is a line of a diff. Its Text ends with its line break, if it has one.
type Line struct {
	Op   Op
	Text string
}

// Diff returns all the lines of two texts, in order. In each hunk, the removed ones come first.
func Diff(before, after string) (lines []Line) {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	appendAll := func(op Op, texts []string) {
		for _, text := range texts {
			lines = append(lines, Line{op, text})
		}
	}

	nextOld, nextNow := 0, 0
	for i, match := range Match(old, now) {
		if match >= 0 {
			appendAll(Remove, old[nextOld:match])
			appendAll(Add, now[nextNow:i])
			appendAll(Keep, now[i:i+1])
			nextOld, nextNow = match+1, i+1
		}
	}
	appendAll(Remove, old[nextOld:])
	appendAll(Add, now[nextNow:])
	return lines
}

// Sides undoes [Diff], also for a part of its lines.
func Sides(lines []Line) (before, after string) {
	var old, now strings.Builder
	for _, line := range lines {
		if line.Op != Add {
			old.WriteString(line.Text)
		}
		if line.Op != Remove {
			now.WriteString(line.Text)
		}
	}
	return old.String(), now.String()
}

// Match returns, for each of the lines after, the index of the line before that a diff keeps as it, or -1.
func Match(before, after []string) []int {
	// The library compares runes, so each line gets one. Those from here on are all valid.
	const firstRune = 0xE000
	runes := map[string]rune{}
	encode := func(lines []string) []rune {
		encoded := make([]rune, len(lines))
		for i, line := range lines {
			if runes[line] == 0 {
				runes[line] = firstRune + rune(len(runes))
			}
			encoded[i] = runes[line]
		}
		return encoded
	}

	// A line that only one side has cannot be matched. Without those, a rewrite takes no longer than a small edit.
	sharedBefore, indexesBefore := alsoIn(before, after)
	sharedAfter, indexesAfter := alsoIn(after, before)

	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // an answer must not depend on how busy the machine is

	matches := slices.Repeat([]int{-1}, len(after))
	for _, change := range differ.DiffMainRunes(encode(sharedBefore), encode(sharedAfter), false) {
		for range change.Text {
			if change.Type == diffmatchpatch.DiffEqual {
				matches[indexesAfter[0]] = indexesBefore[0]
			}
			if change.Type != diffmatchpatch.DiffInsert {
				indexesBefore = indexesBefore[1:]
			}
			if change.Type != diffmatchpatch.DiffDelete {
				indexesAfter = indexesAfter[1:]
			}
		}
	}
	return matches
}

// alsoIn returns those of some lines that others has too, and their indexes.
func alsoIn(lines, others []string) (shared []string, indexes []int) {
	isOther := make(map[string]bool, len(others))
	for _, line := range others {
		isOther[line] = true
	}

	for i, line := range lines {
		if isOther[line] {
			shared, indexes = append(shared, line), append(indexes, i)
		}
	}
	return shared, indexes
}
