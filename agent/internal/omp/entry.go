package omp

import (
	"errors"

	"provenance/agent/internal/jsonl"
	"provenance/transcript"
)

// entry is one line of a transcript. Its parentId links entries, not sessions, and is not needed:
// an abandoned branch still ran its commands.
type entry struct {
	sender
	Type      string       `json:"type"`
	Timestamp jsonl.Millis `json:"timestamp"`
	Directory string       `json:"cwd"`
	Message   message      `json:"message"`
	Summary   string       `json:"summary"`

	// These belong to a call of a model outside the conversation.
	Usage   usage     `json:"usage"`
	Model   jsonl.Raw `json:"model"`
	Kind    string    `json:"kind"`
	Purpose string    `json:"purpose"`

	// These belong to the entries that omp adds to pi's format.
	CustomType string `json:"customType"`
	Data       struct {
		ToolCallID string `json:"toolCallId"`
	} `json:"data"`
	Content jsonl.Text `json:"content"`
	Details jsonl.Raw  `json:"details"`
}

// check finds what a line lacks, without which an event would be lost unnoticed.
func (e *entry) check() error {
	m := &e.Message
	lacksContent := m.Content == nil && (m.Role == "user" || m.Role == "assistant")

	switch {
	case e.Type == "":
		return errors.New("it has no type")
	case e.Type == "message" && (m.Role == "" || lacksContent):
		return errors.New("its message has no role or no content")
	default:
		return nil
	}
}

// passedOver are the types of entry, and the roles, that say nothing of the work, though they may name tools.
var passedOver = []string{"session_init", "custom", "custom_message", "context_edit", "system", "developer", "fileMention"}

type message struct {
	sender
	Role      string                      `json:"role"`
	Content   jsonl.Blocks[block, *block] `json:"content"`
	Timestamp jsonl.Millis                `json:"timestamp"`

	// These belong to the model's response.
	Model        string `json:"model"`
	Usage        usage  `json:"usage"`
	ErrorMessage string `json:"errorMessage"`

	// These belong to a tool's result.
	ToolCallID string       `json:"toolCallId"`
	IsError    bool         `json:"isError"`
	ToolName   string       `json:"toolName"`
	Details    jsonl.Raw    `json:"details"`
	Nested     *nestedCalls `json:"nestedCalls"`

	// These belong to a command that the user typed.
	Command   string `json:"command"`
	Output    string `json:"output"`
	ExitCode  int    `json:"exitCode"`
	Cancelled bool   `json:"cancelled"`
}

func (m *message) text() string {
	var text string
	for _, block := range m.Content {
		if text != "" && block.Text != "" {
			text += "\n"
		}
		text += block.Text
	}
	return text
}

type block struct {
	Type      string    `json:"type"`
	Text      string    `json:"text"`
	Thinking  string    `json:"thinking"`
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Arguments jsonl.Raw `json:"arguments"`
}

func (b *block) SetText(text string) { *b = block{Type: "text", Text: text} }

type usage struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
	Cost       struct {
		Total float64 `json:"total"`
	} `json:"cost"`
}

func (u usage) tokens() transcript.Usage {
	return transcript.Usage{
		Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, Cost: u.Cost.Total,
	}
}
