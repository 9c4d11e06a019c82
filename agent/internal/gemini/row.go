package gemini

import (
	"cmp"
	"errors"

	"provenance/agent/internal/genai"
	"provenance/agent/internal/jsonl"
	"provenance/transcript"
)

// row is a line of a transcript: the header, a message, or a change to what the model is shown of earlier ones.
// A message is written again, whole, each time one of its calls moves on.
type row struct {
	SessionID string       `json:"sessionId"`
	StartTime jsonl.Millis `json:"startTime"`

	ID        string       `json:"id"`
	Timestamp jsonl.Millis `json:"timestamp"`
	Type      string       `json:"type"`
	Content   genai.Parts  `json:"content"`
	// Typed is a prompt as it was typed, before a command or a file in it was expanded.
	Typed genai.Parts `json:"displayContent"`

	Model    string `json:"model"`
	Thoughts []struct {
		Subject string `json:"subject"`
		Text    string `json:"description"`
	} `json:"thoughts"`
	Tokens *tokens `json:"tokens"`
	Calls  []call  `json:"toolCalls"`
}

// check finds what a message lacks, without which an event would be lost unnoticed.
func (r row) check() error {
	switch {
	case r.Type == "" && (r.ID != "" || r.Content != nil):
		return errors.New("a message without a type")
	case r.Type != "" && r.Content == nil:
		return errors.New("a message without content")
	default:
		return nil
	}
}

func (r row) typedText() string { return cmp.Or(genai.Text(r.Typed), genai.Text(r.Content)) }

// isWork is false for the context and the notices that a session has even if the user never says a word.
func (r row) isWork() bool {
	if r.Type != "user" {
		return r.Type == "gemini"
	}
	_, text := genai.Classify(r.typedText())
	return text != ""
}

// latest is when the row was written.
func (r row) latest() int64 {
	latest := r.Timestamp
	for _, call := range r.Calls {
		latest = max(latest, call.Timestamp)
	}
	return int64(latest)
}

type call struct {
	genai.Call
	Status string `json:"status"`
	// Timestamp is that of the status.
	Timestamp jsonl.Millis `json:"timestamp"`
	Result    genai.Parts  `json:"result"`
	Shown     jsonl.Raw    `json:"resultDisplay"`
}

func (c call) isOver() bool {
	return c.Status == "success" || c.Status == "error" || c.Status == "cancelled"
}

func (c call) result() genai.Result {
	result := genai.Result{Failed: c.Status != "success"}
	for _, part := range c.Result {
		// After a resume, a call has the responses to all the calls of its message.
		if part.Response != nil && (part.Response.CallID == c.ID || len(c.Result) == 1) {
			result.Response = *part.Response
		}
	}
	result.CallID = c.ID

	if c.Shown.Kind() == '"' {
		_ = jsonl.Unmarshal(c.Shown, &result.Shown) // the row was well formed
	}
	return result
}

type tokens struct {
	// Input includes what was read from the cache.
	Input    int64 `json:"input"`
	Cached   int64 `json:"cached"`
	Tool     int64 `json:"tool"`
	Output   int64 `json:"output"`
	Thoughts int64 `json:"thoughts"`
}

func (t tokens) usage() transcript.Usage {
	return transcript.Usage{
		Input:     max(t.Input-t.Cached, 0) + t.Tool,
		Output:    t.Output + t.Thoughts,
		CacheRead: t.Cached,
	}
}
