package codex

import (
	"cmp"
	"strings"

	"provenance/agent/internal/markup"
	"provenance/transcript"
)

// instructionStarts mark the standing context that Codex files under the user's name.
var instructionStarts = []string{
	"<environment_context>", "<user_instructions>", "# AGENTS.md instructions", "<recommended_plugins>",
}

// messageEvent returns the kind and the text of a message. Kind Tool is the record of a "!" command.
func messageEvent(p *payload, in header) transcript.Event {
	switch {
	case p.Role == "user" && in.role == guardianRole:
		// The message is Codex's own, and repeats the parent's history before the call that it asks about.
		_, call, _ := strings.Cut(joinTexts(textsOf(p.Content)), "Planned action JSON:")
		call, _, _ = strings.Cut(call, ">>> APPROVAL REQUEST END")
		if call = strings.TrimSpace(call); call == "" {
			return transcript.Event{}
		}
		return transcript.Event{Kind: transcript.Note, Text: "Asked to review: " + call}
	case p.Type == "agent_message":
		return agentMessage(p.Content)
	case p.Type == "message" && p.Role == "assistant":
		return reply(p.Content)
	case p.Type == "message" && p.Role == "user":
		return userMessage(p)
	default:
		return transcript.Event{}
	}
}

// shellInContext returns the shell that a message's <environment_context> names, or "".
func shellInContext(p *payload) string {
	for _, part := range p.Content {
		if p.Role == "user" && strings.HasPrefix(part.Text, "<environment_context>") {
			return markup.Inside(part.Text, "shell")
		}
	}
	return ""
}

func reply(parts []part) transcript.Event {
	var said []string
	for _, part := range parts {
		if text := strings.TrimSpace(part.Text); text != "" {
			said = append(said, text)
		}
	}
	return transcript.Event{Kind: transcript.Reply, Text: strings.Join(said, "\n")}
}

// userMessage is a prompt if a person typed any part of it, and otherwise a note.
func userMessage(p *payload) transcript.Event {
	var said, injected []string
	for i, part := range p.Content {
		text := strings.TrimSpace(part.Text)
		if text == "" || markup.StartsWithAny(text, instructionStarts) {
			continue
		}

		isMarkedAsTyped := i < len(p.Metadata.Kinds) && p.Metadata.Kinds[i] == "user.text"
		switch {
		case strings.HasPrefix(text, "<user_shell_command>"):
			return transcript.Event{Kind: transcript.Tool, Text: text}
		case !isMarkedAsTyped && isOneElement(text) && markup.Request(text) == text:
			injected = append(injected, text)
		default:
			said = append(said, withoutPlanPreamble(withoutEditorContext(text)))
		}
	}

	if len(said) > 0 {
		return transcript.Event{Kind: transcript.Prompt, Text: markup.Request(strings.Join(said, "\n"))}
	}
	return transcript.Event{Kind: transcript.Note, Text: strings.Join(injected, "\n")}
}

// withoutEditorContext drops the open tabs, selections and files that Codex's editors list before a request.
func withoutEditorContext(text string) string {
	if !strings.HasPrefix(text, "# ") {
		return text
	}

	for _, heading := range []string{"\n## My request for Codex:", "\n## My request:"} {
		if at := strings.LastIndex(text, heading); at >= 0 {
			return strings.TrimSpace(text[at+len(heading):])
		}
	}
	return text
}

// withoutPlanPreamble leaves the plan of the message with which Codex starts on one in a new thread.
func withoutPlanPreamble(text string) string {
	if !strings.HasPrefix(text, "A previous agent produced the plan below") {
		return text
	}
	_, plan, _ := strings.Cut(text, "\n\n")
	return cmp.Or(strings.TrimSpace(plan), text)
}

// isOneElement reports whether text is <tag>...</tag>, as Codex's notices to the model are, or a bare tag.
func isOneElement(text string) bool {
	end := strings.IndexAny(text, " >")
	if text[0] != '<' || end < 2 {
		return false
	}
	return strings.HasSuffix(text, "</"+text[1:end]+">") || strings.IndexByte(text, '>') == len(text)-1
}

// agentMessage reads what one agent of a tree sent to another. A new task is the recipient's prompt.
func agentMessage(parts []part) transcript.Event {
	var whole strings.Builder
	for _, part := range parts {
		whole.WriteString(part.Text)

		// Only OpenAI's own models encrypt this field, and their ciphertext has no spaces.
		if strings.Contains(part.Encrypted, " ") {
			whole.WriteString(part.Encrypted)
		} else if part.Encrypted != "" {
			whole.WriteString("(encrypted by the model's provider)")
		}
	}

	text := strings.TrimSpace(whole.String())
	envelope, task, hasPayload := strings.Cut(text, "Payload:\n")
	if hasPayload && strings.HasPrefix(envelope, "Message Type: NEW_TASK") {
		return transcript.Event{Kind: transcript.Prompt, Text: task}
	}
	return transcript.Event{Kind: transcript.Note, Text: text}
}
