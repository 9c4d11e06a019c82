package qwen

import (
	"cmp"

	"provenance/agent/internal/genai"
	"provenance/agent/internal/jsonl"
	"provenance/transcript"
)

// row is a line of a transcript.
type row struct {
	Timestamp jsonl.Millis `json:"timestamp"`
	Type      string       `json:"type"`
	Subtype   string       `json:"subtype"`
	Directory string       `json:"cwd"`
	Version   string       `json:"version"`
	// Origin is "real_user" for what a person typed. Subagents and older releases have none.
	Origin     string    `json:"provenance"`
	ForkedFrom *struct{} `json:"forkedFrom"`

	Message *struct {
		Parts genai.Parts `json:"parts"`
	} `json:"message"`
	Payload struct {
		// DisplayText is a prompt as it was typed, before a command in it was expanded.
		DisplayText string    `json:"displayText"`
		Event       telemetry `json:"uiEvent"`
	} `json:"systemPayload"`

	Model  string `json:"model"`
	Usage  *usage `json:"usageMetadata"`
	Result struct {
		Execution string `json:"executionStatus"`
	} `json:"toolCallResult"`
}

func (r row) text() string {
	if r.Message == nil {
		return ""
	}
	return genai.Text(r.Message.Parts)
}

// isTyped tells a person's message, or a subagent's task, from a notice or a scheduled prompt.
func (r row) isTyped() bool {
	isPersons := r.Origin == "" || r.Origin == "real_user"
	return r.Type == "user" && isPersons && r.Subtype != "notification" && r.Subtype != "cron"
}

func (r row) typedText() string { return cmp.Or(r.Payload.DisplayText, r.text()) }

type usage struct {
	// Prompt includes what was read from the cache.
	Prompt     int64 `json:"promptTokenCount"`
	Cached     int64 `json:"cachedContentTokenCount"`
	Candidates int64 `json:"candidatesTokenCount"`
	Total      int64 `json:"totalTokenCount"`
}

func (u usage) tokens() transcript.Usage {
	return transcript.Usage{
		Input:     max(u.Prompt-u.Cached, 0),
		CacheRead: u.Cached,
		// Only some providers count thoughts among the candidates, but all count them in the total.
		Output: max(u.Candidates, u.Total-u.Prompt),
	}
}

// subagent is the metadata beside a subagent's transcript.
type subagent struct {
	// Parent is empty in a child of the root.
	Parent      string `json:"parentAgentId"`
	Description string `json:"description"`
	Type        string `json:"agentType"`
	Flags       struct {
		Model string `json:"model"`
	} `json:"persistedCliFlags"`
}
