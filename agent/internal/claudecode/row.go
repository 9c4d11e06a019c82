package claudecode

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"provenance/agent/internal/jsonl"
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

	StartedCall string           `json:"toolUseId"`
	TotalCost   float64          `json:"totalCostUSD"`
	Totals      map[string]total `json:"modelUsage"`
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

// passedOver are the types of row that repeat what others say, though they may hold calls.
var passedOver = []string{
	"attachment", "system", "progress", "file-history-snapshot", "file-history-delta", "tools-used",
	"api-request", "api-request-shape", "api-request-blob", "api-request-route",
}

type message struct {
	ID      string                      `json:"id"`
	Model   string                      `json:"model"`
	Content jsonl.Blocks[block, *block] `json:"content"`
	Usage   struct {
		usage
		// Iterations has the parts of a response. Those that are no "message", such as an advisor's, come on top.
		Iterations []struct {
			usage
			Type string `json:"type"`
		} `json:"iterations"`
	} `json:"usage"`
}

type block struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Thinking string `json:"thinking"`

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
