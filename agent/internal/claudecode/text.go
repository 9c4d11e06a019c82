package claudecode

import (
	"html"
	"slices"
	"strings"

	"provenance/transcript"
)

// Claude Code files much under the user's name that the user never wrote, and tells it apart by a leading tag.
var (
	contextTags = []string{"<system-reminder>", "<ide_opened_file>", "<ide_selection>", "<local-command-caveat>", "<fork-boilerplate>"}
	noteStarts  = []string{"<task-notification>", "[Request interrupted by user"}
)

func startsWithAny(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// typedText joins the text of a user's message, without the context that was put before it.
func typedText(blocks []block) string {
	var parts []string
	for _, block := range blocks {
		text := strings.TrimSpace(block.Text)
		for startsWithAny(text, contextTags) {
			_, text, _ = strings.Cut(text, "</"+text[1:strings.IndexByte(text, '>')+1])
			text = strings.TrimPrefix(strings.TrimSpace(text), "Your directive: ") // follows a fork's boilerplate
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

// classify says what a user's message is, and returns it without tags. Kind Tool is a "!" command.
func classify(text string) (transcript.Kind, string) {
	slashCommand := func() string {
		return strings.TrimSpace(inside(text, "command-name") + " " + inside(text, "command-args"))
	}
	switch {
	case strings.HasPrefix(text, "<bash-input>"):
		return transcript.Tool, inside(text, "bash-input")
	case strings.HasPrefix(text, "<bash-stdout>"):
		return transcript.Note, html.UnescapeString(strings.TrimSpace(inside(text, "bash-stdout") + "\n" + inside(text, "bash-stderr")))
	case strings.HasPrefix(text, "<command-message>"): // expands to a prompt
		return transcript.Prompt, slashCommand()
	case strings.HasPrefix(text, "<command-name>"): // handled by Claude Code itself, as /model is
		return transcript.Note, slashCommand()
	case strings.HasPrefix(text, "<local-command-std"):
		return transcript.Note, inside(text, "local-command-stdout") + inside(text, "local-command-stderr")
	case startsWithAny(text, noteStarts):
		return transcript.Note, text
	default:
		return transcript.Prompt, text
	}
}

func inside(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	text, _, _ = strings.Cut(text, "</"+tag+">")
	return text
}
