package claudecode

import (
	"html"
	"strings"

	"provenance/agent/internal/markup"
	"provenance/transcript"
)

// Claude Code files much under the user's name that the user never wrote. Newer releases mark
// such a row; in older ones only its start tells.
var (
	contextTags = []string{
		"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "local-command-caveat",
	}
	noteStarts = []string{
		"<task-notification>", "<agent-notification>", "<bash-notification>", "<teammate-message", "<agent-message",
		"<cross-session-message", "Another Claude session sent a message", "[Request interrupted by user",
		"Operation stopped by hook", "Stop hook feedback:", "SubagentStop hook feedback:",
		"Caveat: The messages below were generated", "This session is being continued from a previous conversation",
		"Unknown slash command: ", "Unknown skill: ",
	}
)

// sender is how a row, or a queued command, says who wrote it.
type sender struct {
	IsMeta bool `json:"isMeta"`
	Origin struct {
		Kind string `json:"kind"`
	} `json:"origin"`
}

func (s sender) isProgram() bool {
	return s.IsMeta || (s.Origin.Kind != "" && s.Origin.Kind != "human")
}

// typedText joins the text of a user's message, without the context that was put before it.
func typedText(blocks []block) string {
	var parts []string
	for _, block := range blocks {
		text := markup.Without(block.Text, contextTags...)
		if element, directive, ok := markup.Leading(text); ok && element.Name == "fork-boilerplate" {
			text = strings.TrimPrefix(directive, "Your directive: ")
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

// classify says what a user's message is, and returns it without tags. Kind Tool is a "!" command.
func classify(text string, from sender) (transcript.Kind, string) {
	inside := func(tag string) string { return markup.Inside(text, tag) }
	slashCommand := func() string { return strings.TrimSpace(inside("command-name") + " " + inside("command-args")) }

	switch task := taskFromLead(text); {
	case task != "":
		return transcript.Prompt, task
	case from.isProgram():
		return transcript.Note, text
	case strings.HasPrefix(text, "<bash-input>"):
		return transcript.Tool, inside("bash-input")
	case strings.HasPrefix(text, "<bash-stdout>"):
		output := strings.TrimSpace(inside("bash-stdout") + "\n" + inside("bash-stderr"))
		return transcript.Note, html.UnescapeString(output)
	case strings.HasPrefix(text, "<command-message>"): // expands to a prompt
		return transcript.Prompt, slashCommand()
	case strings.HasPrefix(text, "<command-name>"): // handled by Claude Code itself, as /model is
		return transcript.Note, slashCommand()
	case strings.HasPrefix(text, "<local-command-std"):
		return transcript.Note, inside("local-command-stdout") + inside("local-command-stderr")
	case markup.StartsWithAny(text, noteStarts) || markup.IsNotice(text):
		return transcript.Note, text
	default:
		return transcript.Prompt, markup.Request(text)
	}
}

// refusals start the result of a call that a person, a rule or a hook declined.
var refusals = []string{
	"The user doesn't want to ", "Permission to use ", "Permission for this ", "Claude requested permissions to ",
	"This command requires approval", "PreToolUse:", toolError + "Blocked", toolError + "Permission",
}

// toolError starts the result of a call that Claude Code could not carry out.
const toolError = "<tool_use_error>"

// feedbackIn returns what the person typed while refusing a call, or "".
func feedbackIn(result block) string {
	output := string(result.Output.Text)
	if !result.IsError || !markup.StartsWithAny(output, refusals) {
		return ""
	}

	_, feedback, _ := strings.Cut(output, "the user said:\n")
	feedback, _, _ = strings.Cut(feedback, "\n\nNote: The user's next message may contain")
	feedback, _, _ = strings.Cut(feedback, "<system-reminder>")

	// A button of the dialog sends this text.
	if strings.HasPrefix(feedback, "The user wants to clarify these questions.") {
		return ""
	}
	return strings.TrimSpace(feedback)
}
