// Package genai reads what Gemini CLI and its fork Qwen Code have in common: messages in the format of Google's
// API, the tools, and the reports of the shell. Their files differ, and each agent's own package reads those.
package genai

import (
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
	"provenance/transcript"
)

// Parts is the content of a message.
type Parts = jsonl.Blocks[Part, *Part]

// Part is a text, a call, or the response to one.
type Part struct {
	Text      string    `json:"text"`
	IsThought bool      `json:"thought"`
	Call      *Call     `json:"functionCall"`
	Response  *Response `json:"functionResponse"`
}

// SetText takes content that is a bare string.
func (p *Part) SetText(text string) { p.Text = text }

// Call is the model's request for a tool.
type Call struct {
	ID        string    `json:"id"`
	Tool      string    `json:"name"`
	Arguments jsonl.Raw `json:"args"`
}

// Response is what the model was told of a call.
type Response struct {
	CallID string `json:"id"`
	Tool   string `json:"name"`
	Body   struct {
		Output string `json:"output"`
		Error  string `json:"error"`
	} `json:"response"`
}

// The files that a prompt names with "@" follow it, after this line.
const attachmentsLine = "--- Content from referenced files ---"

// Text joins the texts of a message, without thoughts and attached files.
func Text(parts Parts) string {
	var text strings.Builder
	for _, part := range parts {
		if strings.TrimSpace(part.Text) == attachmentsLine {
			break
		}
		if !part.IsThought {
			text.WriteString(part.Text)
		}
	}
	return strings.TrimSpace(text.String())
}

// contextTags wrap what the agent or a hook adds to a message for the model's sake.
var contextTags = []string{"session_context", "hook_context", "system-reminder"}

// Classify tells a prompt from whatever else is sent in the user's name. The kind is Tool for a command that
// the user typed. The text is empty if the message is only context for the model.
func Classify(message string) (kind transcript.Kind, text string) {
	text = markup.Without(message, contextTags...)
	text, _, _ = strings.Cut(text, "<hook_context>")
	text = strings.TrimSpace(text)

	isSummary := strings.HasSuffix(text, "</state_snapshot>")
	switch {
	case strings.HasPrefix(text, typedOpening):
		return transcript.Tool, text
	case isSummary:
		return transcript.Note, "Compacted: " + text
	case markup.IsNotice(text), strings.HasPrefix(text, "System: "):
		return transcript.Note, text
	default:
		return transcript.Prompt, markup.Request(text)
	}
}
