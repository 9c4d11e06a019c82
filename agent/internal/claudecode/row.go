package claudecode

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"provenance/agent/internal/jsonl"
	"provenance/transcript"
)

// row is one line of a transcript. Its parentUuid links rows, not sessions, and is not needed:
// an abandoned branch still ran its commands.
type row struct {
	sender
	Type      string       `json:"type"`
	ID        string       `json:"uuid"`
	Timestamp jsonl.Millis `json:"timestamp"`
	Directory string       `json:"cwd"`
	Message   message      `json:"message"`

	IsCompactSummary bool `json:"isCompactSummary"`
	IsModelError     bool `json:"isApiErrorMessage"`

	// In a fork's copy of a row, one of these names the source.
	SessionID        string `json:"sessionId"`
	RequestSessionID string `json:"requestSessionId"`
	ForkedFrom       struct {
		SessionID string `json:"sessionId"`
	} `json:"forkedFrom"`

	SessionKind string `json:"sessionKind"`

	// These belong to the queue of messages that arrive during a turn.
	Operation string    `json:"operation"`
	Content   jsonl.Raw `json:"content"`
	Reason    string    `json:"reason"`

	StartedCall string  `json:"toolUseId"`
	TotalCost   float64 `json:"totalCostUSD"`
	Attachment  struct {
		sender
		Type   string    `json:"type"`
		Prompt jsonl.Raw `json:"prompt"`
	} `json:"attachment"`
}

// check finds what a message lacks, without which an event would be lost unnoticed.
func (r *row) check() error {
	switch {
	case !mayBeMessage(r.Type):
		return nil
	case r.Type == "":
		return errors.New("it has no type")
	case r.Message.Content == nil:
		return errors.New("its message has no content")
	case slices.ContainsFunc(r.Message.Content, func(b block) bool { return b.Type == "" }):
		return errors.New("a block of its message has no type")
	default:
		return nil
	}
}

// mayBeMessage tells damage from a row of another type, which may give these field names any meaning.
func mayBeMessage(rowType string) bool {
	return rowType == "" || rowType == "user" || rowType == "assistant"
}

type message struct {
	ID      string                      `json:"id"`
	Model   string                      `json:"model"`
	Content jsonl.Blocks[block, *block] `json:"content"`
	Usage   usage                       `json:"usage"`
}

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`

	ID    string    `json:"id"`
	Name  string    `json:"name"`
	Input jsonl.Raw `json:"input"`

	ResultOf string `json:"tool_use_id"`
	Output   output `json:"content"`
	IsError  bool   `json:"is_error"`
}

func (b *block) SetText(text string) { *b = block{Type: "text", Text: text} }

// output is the text of a result. The tools that run on the model's side answer with an object instead.
type output struct{ jsonl.Text }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (o *output) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '{' {
		return decoder.SkipValue()
	}
	return o.Text.UnmarshalJSONFrom(decoder)
}

type usage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
}

// raise lifts u to the counts in latest, and returns by how much.
func (u *usage) raise(latest usage) transcript.Usage {
	before := u.tokens()
	u.Input = max(u.Input, latest.Input)
	u.Output = max(u.Output, latest.Output)
	u.CacheRead = max(u.CacheRead, latest.CacheRead)
	u.CacheWrite = max(u.CacheWrite, latest.CacheWrite)
	return u.tokens().Sub(before)
}

func (u *usage) tokens() transcript.Usage {
	return transcript.Usage{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
}
