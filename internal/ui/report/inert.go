package report

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Inert makes untrusted text safe for a terminal and a CI log. It drops escape sequences, control
// characters other than newline and tab, and the marks that reorder text, and it breaks up
// whatever a CI runner would take for a command.
func Inert(text string) string {
	text = ansi.Strip(strings.ToValidUTF8(text, "\uFFFD"))
	text = strings.Map(func(r rune) rune {
		if isControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)

	// GitHub obeys "::name::" at the start of a line; it, Azure and TeamCity obey "##name[" anywhere.
	lines := strings.Split(runnerCommands.Replace(text), "\n")
	for i, line := range lines {
		lines[i] = defuse(line)
	}
	return strings.Join(lines, "\n")
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || (r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r))
}

// defuse breaks up the start of a line that GitHub would obey. Wrapping can bring one there again.
func defuse(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, "::", ": :", 1)
	}
	return line
}

var runnerCommands = strings.NewReplacer("##[", "## [", "##vso[", "## vso[", "##teamcity[", "## teamcity[")

// Line is [Inert] for a value that must stay on one line.
func Line(text string) string {
	return strings.Join(strings.Fields(Inert(text)), " ")
}
