package report

import (
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/parse/prompt"
)

// commandGist returns a command on one line. Of a here-document or a long message it keeps the first line.
func commandGist(command string, width int) string {
	command = hereDocumentStart().ReplaceAllString(strings.TrimSpace(command), "$1")
	command = strings.ReplaceAll(command, "\\\n", " ")

	var lines []string
	for _, line := range linesOf(command) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}

	if len(lines) > 1 {
		return clip(lines[0]+" …", width)
	}
	return clip(strings.Join(lines, ""), width)
}

// requestGist returns a prompt on one line, from its most telling part on.
func requestGist(text string, width int) string { return proseGist(prompt.Headline(text), width) }

// proseGist returns Markdown on one line. A section "## Context" reads "· Context:", and a table loses its rule.
func proseGist(text string, width int) string {
	text = sectionHeading().ReplaceAllString(text, "· $1:")
	text = tableRule().ReplaceAllString(text, "")
	return clip(strings.TrimPrefix(text, "· "), width)
}

var (
	// hereDocumentStart is how agents begin a commit's message: "$(cat <<'EOF'.
	hereDocumentStart = lazy.Regexp(`(")\$\(cat <<-? ?['"]?\w+['"]?\n`)
	// A line with a single # is as likely to be a comment in pasted code.
	sectionHeading = lazy.Regexp(`(?m)^#{2,6} +(.+?):?[ \r]*$`)
	tableRule      = lazy.Regexp(`(?m)^\|[ :|]*-[- :|]*$`)
)
