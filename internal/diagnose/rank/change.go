package rank

import (
	"slices"
	"strings"

	"provenance/internal/git"
)

// Line is a line that a commit added or removed.
type Line struct {
	// File and Number are those of the commit's own version. A removed line has the number of the next.
	File   string
	Number int
	// Text is trimmed.
	Text    string
	Removed bool
	// Around has the lines before and after it.
	Around []string
}

// A change is a Line with where it is at the end of the range.
type change struct {
	Line
	// unit and now are its unit and its number there.
	unit *unit
	now  int
	// replaced is true of an added line that a later commit has changed again.
	replaced bool
	// words are those of the line, and of the comment that came with it.
	words []string
	// rewrites is true if the same stretch of the diff both removes and adds.
	rewrites bool
	// shape has the clues that do not depend on the failure.
	shape shape
}

// changesOf follows a file's changed lines to its last version. It matches their text, which,
// unlike adding up later diffs, also works across merges.
func changesOf(file git.FileChange, last *source) []change {
	if len(file.Hunks) == 0 {
		return []change{{Line: Line{File: file.Path}, unit: last.whole}}
	}

	var changes []change
	for _, hunk := range file.Hunks {
		changes = append(changes, changesIn(hunk, file.Path, last)...)
	}
	return changes
}

func changesIn(hunk git.Hunk, file string, last *source) []change {
	lines := linesOf(file, hunk)
	numbers := last.numbersByText()
	shift := commonShift(lines, numbers)
	wasRead := len(last.lines) > 1

	var changes []change
	var comment []string
	var removes, adds bool
	for i, line := range lines {
		c := change{Line: line, now: line.Number + shift}
		if !line.Removed && wasRead {
			found, ok := nearest(numbers[line.Text], c.now)
			c.replaced = !ok
			if ok && hasCode(line.Text) {
				c.now = found
				shift = found - line.Number
			}
		}

		// A line of context only helps to find the place.
		if hunk.Lines[i][0] == ' ' {
			continue
		}

		inComment := last.at(c.now).inComment && last.at(c.now).text == line.Text
		if inComment || !hasCode(line.Text) {
			comment = append(comment, line.Text)
			continue
		}

		c.unit = last.at(c.now).unit
		c.words = distinctWords(line.Text + " " + strings.Join(comment[max(len(comment)-3, 0):], " "))
		comment = nil

		removes = removes || line.Removed
		adds = adds || !line.Removed
		changes = append(changes, c)
	}

	for i := range changes {
		changes[i].rewrites = removes && adds
	}
	return changes
}

// numbersByText returns the numbers of the lines that have each text.
func (s *source) numbersByText() map[string][]int {
	if s.numbers == nil {
		s.numbers = map[string][]int{}
		for i, line := range s.lines {
			s.numbers[line.text] = append(s.numbers[line.text], i+1)
		}
	}
	return s.numbers
}

func linesOf(file string, hunk git.Hunk) []Line {
	lines := make([]Line, len(hunk.Lines))
	number := max(hunk.Start, 1)
	for i, line := range hunk.Lines {
		lines[i] = Line{File: file, Number: number, Text: strings.TrimSpace(line[1:]), Removed: line[0] == '-'}
		if !lines[i].Removed {
			number++
		}
		if i > 0 {
			lines[i].Around = append(lines[i].Around, lines[i-1].Text)
			lines[i-1].Around = append(lines[i-1].Around, lines[i].Text)
		}
	}
	return lines
}

// commonShift returns how far most of the lines have moved.
func commonShift(lines []Line, numbers map[string][]int) (shift int) {
	const mostRepeats = 20

	votes := map[int]float64{}
	for _, line := range lines {
		found := numbers[line.Text]
		if line.Removed || len(found) > mostRepeats {
			continue
		}

		// A line that the file has several times shares out its vote.
		for _, number := range found {
			moved := number - line.Number
			votes[moved] += 1 / float64(len(found))
			if votes[moved] > votes[shift] {
				shift = moved
			}
		}
	}
	return shift
}

// nearest returns the closest of the sorted numbers. One that is far away must be the only one.
func nearest(numbers []int, to int) (int, bool) {
	const far = 60
	if len(numbers) == 0 {
		return 0, false
	}
	distance := func(i int) int { return max(numbers[i]-to, to-numbers[i]) }

	i, _ := slices.BinarySearch(numbers, to)
	i = min(i, len(numbers)-1)
	if i > 0 && distance(i-1) < distance(i) {
		i--
	}
	return numbers[i], len(numbers) == 1 || distance(i) < far
}
