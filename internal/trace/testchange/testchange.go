// Package testchange finds the tests that a commit deletes or skips.
//
// It reads the lines of a diff, and knows the usual ways of Go, Python, JavaScript, Ruby, Rust,
// Java, C#, PHP, Swift and Elixir to declare and skip a test.
package testchange

import (
	"slices"
	"strings"

	"provenance/internal/git"
)

// Deleted is a test that a commit takes away.
type Deleted struct{ File, Name string }

// Skipped is an added line that switches a test off.
type Skipped struct {
	File string
	Line int
}

// Find returns what the files of one commit's diff do to tests. A test that is moved or renamed is not deleted.
func Find(files []git.FileDiff) (deleted []Deleted, skipped []Skipped) {
	files = slices.DeleteFunc(slices.Clone(files), func(file git.FileDiff) bool { return !mayHaveTests(file.Path) })

	// A test that is added elsewhere has only moved, and so has a skip that is removed elsewhere.
	addedTests := map[string]int{}
	removedSkips := map[string]int{}
	for _, file := range files {
		for _, hunk := range file.Hunks {
			for _, name := range declared(file.Path, side(hunk, '+')) {
				addedTests[name]++
			}
			for _, line := range side(hunk, '-') {
				removedSkips[line]++
			}
		}
	}

	for _, file := range files {
		for _, hunk := range file.Hunks {
			for _, name := range removedTests(file.Path, hunk) {
				addedTests[name]--
				if addedTests[name] < 0 {
					deleted = append(deleted, Deleted{file.Path, name})
				}
			}

			added := side(hunk, '+')
			for _, i := range skippingLines(file.Path, added) {
				removedSkips[added[i]]--
				if removedSkips[added[i]] < 0 {
					skipped = append(skipped, Skipped{file.Path, hunk.Start + i})
				}
			}
		}
	}
	return deleted, skipped
}

// side returns the added or the removed lines of a hunk, without their indentation.
func side(hunk git.Hunk, sign byte) []string {
	var lines []string
	for _, line := range hunk.Lines {
		if line[0] == sign {
			lines = append(lines, strings.TrimSpace(line[1:]))
		}
	}
	return lines
}

// removedTests returns the tests that a hunk removes, unless it only rewords them.
func removedTests(file string, hunk git.Hunk) []string {
	// A new name often comes with a new comment, and a new first line.
	const mostLinesOfRename = 6

	removed := side(hunk, '-')
	before := declared(file, removed)
	after := declared(file, side(hunk, '+'))

	isRename := len(before) > 0 && len(after) >= len(before) && len(removed) <= mostLinesOfRename*len(before)
	if isRename {
		return nil
	}

	// A test may now be declared in a way that is not known here, such as over several lines.
	added := strings.Join(side(hunk, '+'), "\n")
	return slices.DeleteFunc(before, func(name string) bool {
		return !slices.Contains(after, name) && isQuotedIn(added, name)
	})
}

// isQuotedIn reports whether a line of code, and not a comment, has a name as a whole string.
func isQuotedIn(code, name string) bool {
	for line := range strings.Lines(code) {
		isComment := strings.HasPrefix(line, "//") || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "*")
		hasName := func(quote string) bool { return strings.Contains(line, quote+name+quote) }
		if !isComment && slices.ContainsFunc([]string{`"`, "'", "`"}, hasName) {
			return true
		}
	}
	return false
}

// skippingLines returns the indexes of the added lines that skip a test.
func skippingLines(file string, added []string) []int {
	var indexes []int
	for i, line := range added {
		if !skip().MatchString(line) {
			continue
		}

		// A new test that is skipped under a condition, such as the wrong system, takes no test away.
		isConditional := i > 0 && strings.HasPrefix(added[i-1], "if ")
		if !isConditional || len(declared(file, added[:i])) == 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
