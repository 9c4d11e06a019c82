package trailer

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// Comments says how git will treat the comment lines of a message. The zero value fits
// "git commit -m" with git's default settings.
type Comments struct {
	// Prefix starts a comment. Empty means "#".
	Prefix string
	// Stripped is true if git will remove comments, as it does after an editor.
	Stripped bool
}

// scissors follows the comment prefix on the line below which git ignores everything.
const scissors = " ------------------------ >8 ------------------------\n"

const (
	signOff = "Signed-off-by: "
	// space is what git takes for white space.
	space = " \t\r\n"
)

// Text returns the lines that make a message not empty in git's eyes: those above the scissors
// that are not blank, a sign-off or a stripped comment.
func Text(message []byte, comments Comments) string {
	var text strings.Builder
	lines, _ := comments.split(message)
	for _, line := range lines {
		if comments.survives(line) && !strings.HasPrefix(line, signOff) {
			text.WriteString(strings.TrimRight(line, space) + "\n")
		}
	}
	return text.String()
}

// split returns the lines above the scissors, with their endings, and the rest of the message.
func (c Comments) split(message []byte) (lines []string, rest []byte) {
	cutLine := c.prefix() + scissors
	rest = message

	for line := range bytes.Lines(message) {
		// Git trims a line, and ends it, before it looks for trailers.
		if string(bytes.TrimRight(line, space))+"\n" == cutLine {
			break
		}
		lines = append(lines, string(line))
		rest = rest[len(line):]
	}
	return lines, rest
}

// join undoes [Comments.split].
func join(lines []string, rest []byte) []byte {
	return slices.Concat([]byte(strings.Join(lines, "")), rest)
}

func (c Comments) prefix() string { return cmp.Or(c.Prefix, "#") }

func (c Comments) isComment(line string) bool { return strings.HasPrefix(line, c.prefix()) }

// survives reports whether line will be part of the commit's text.
func (c Comments) survives(line string) bool {
	isStripped := c.Stripped && c.isComment(line)
	return !isBlank(line) && !isStripped
}

func isBlank(line string) bool { return strings.Trim(line, space) == "" }

// endOf returns the index after the last line that matches, or 0.
func endOf(lines []string, matches func(string) bool) int {
	for i, line := range slices.Backward(lines) {
		if matches(line) {
			return i + 1
		}
	}
	return 0
}
