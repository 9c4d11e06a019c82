package codex

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/transcript"
)

// entry is one line of a rollout.
type entry struct {
	Type      string       `json:"type"`
	Timestamp jsonl.Millis `json:"timestamp"`
	Payload   payload      `json:"payload"`
}

// check finds what a line lacks, without which an event would be lost unnoticed.
func (e *entry) check() error {
	isItem := e.Type == "response_item"
	isMessage := isItem && e.Payload.Type == "message"

	switch {
	case e.Type == "" || (isItem && e.Payload.Type == ""):
		return errors.New("it has no type")
	case isMessage && (e.Payload.Role == "" || e.Payload.Content == nil):
		return errors.New("its message has no role or no content")
	default:
		return nil
	}
}

// enclose gives a line of the earliest format the shape of the later ones.
func enclose(line jsonl.Line[payload]) jsonl.Line[entry] {
	return jsonl.Rewrap(line, entry{Type: "response_item", Payload: line.Value})
}

// payload has the fields of every kind of line that is read.
type payload struct {
	Type      string    `json:"type"`
	TurnID    string    `json:"turn_id"`
	Model     string    `json:"model"`
	Directory string    `json:"cwd"`
	Message   jsonl.Raw `json:"message"`

	Role     string                    `json:"role"`
	Content  jsonl.Blocks[part, *part] `json:"content"`
	Metadata struct {
		CreateTime float64  `json:"create_time"`
		Kinds      []string `json:"content_item_kinds"`
	} `json:"internal_chat_message_metadata_passthrough"`

	Name      string    `json:"name"`
	CallID    string    `json:"call_id"`
	Arguments string    `json:"arguments"`
	Input     string    `json:"input"`
	Action    jsonl.Raw `json:"action"`
	Output    output    `json:"output"`

	// Summary is that of the model's reasoning, which is all of it that most models show.
	Summary jsonl.Raw `json:"summary"`

	// In a legacy history, an event such as patch_apply_end has the fields that an item has elsewhere.
	outcome
	Item        item  `json:"item"`
	StartedAt   int64 `json:"started_at_ms"`
	CompletedAt int64 `json:"completed_at_ms"`

	Info struct {
		Total usage `json:"total_token_usage"`
		Last  usage `json:"last_token_usage"`
	} `json:"info"`
}

// output is a call's result: one text, or the items that a script printed.
type output = jsonl.Blocks[part, *part]

func textsOf(parts []part) []string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Text
	}
	return texts
}

// joinTexts leaves out the parts without a text, such as images.
func joinTexts(texts []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), "\n")
}

type part struct {
	Text      string `json:"text"`
	Encrypted string `json:"encrypted_content"`
}

func (p *part) SetText(text string) { p.Text = text }

type usage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cached_input_tokens"`
	CacheWrite int64 `json:"cache_write_input_tokens"`
}

// tokens keeps apart the input that was cached, which Codex counts in.
func (u usage) tokens() transcript.Usage {
	return transcript.Usage{
		Input:      max(0, u.Input-u.CacheRead-u.CacheWrite),
		Output:     u.Output,
		CacheRead:  u.CacheRead,
		CacheWrite: u.CacheWrite,
	}
}

// isRead tells damage from a line of another kind, which may give these field names any meaning.
func (e *entry) isRead() bool {
	switch e.Type {
	case "", "turn_context", "compacted":
		return true
	case "response_item":
		return e.Payload.Type != "reasoning" && !strings.HasPrefix(e.Payload.Type, "tool_search")
	case "event_msg":
		return e.Payload.Type == "token_count" || e.Payload.Type == patchEnded || e.Payload.Item.isRead()
	default:
		return false
	}
}

// kind is the most specific name for what a line is.
func (e *entry) kind() string { return cmp.Or(e.Payload.Item.Type, e.Payload.Type, e.Type) }

// passedOver are the kinds of line that repeat what others say, or say nothing of the work.
var passedOver = []string{
	"session_meta", "world_state", "token_usage_record", "ghost_snapshot", "tool_search_call", "tool_search_output",
	"exec_command_begin", "patch_apply_begin", "mcp_tool_call_begin", "mcp_tool_call_end", "turn_diff",
	"exec_approval_request", "apply_patch_approval_request", "guardian_assessment", "terminal_interaction",
	"dynamic_tool_call_request", "dynamic_tool_call_response", "McpToolCall", "DynamicToolCall",
	"agent_message", "agent_reasoning", "user_message", "task_started", "task_complete", "thread_settings_applied",
	"UserMessage", "AgentMessage", "Reasoning", "Plan", "CollabAgentToolCall",
}
