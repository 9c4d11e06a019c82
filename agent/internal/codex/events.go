package codex

import (
	"cmp"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// reader turns the lines of one rollout into events.
type reader struct {
	position
	queue     *toolcall.Queue
	directory string
	model     string
	// counted is the thread's total at the last count of tokens.
	counted usage
	calls   calls
}

func (r *reader) read(line *jsonl.Line[entry]) {
	r.advance(line)

	damage := line.Damage
	if damage == nil && !r.header.bare { // there, the header and Codex's own records have no type either
		damage = line.Damaged(line.Value.check())
	}
	if damage != nil {
		if line.Value.isRead() {
			r.queue.Add(jsonl.DamageNote(r.seq(), r.time, damage))
		}
		return
	}

	p := &line.Value.Payload
	switch line.Value.Type {
	case "turn_context":
		r.model = cmp.Or(p.Model, r.model)
		r.directory = cmp.Or(localPath(p.Directory), r.directory)
	case "compacted":
		r.note("Compacted: ", p.Message)
	case "response_item":
		r.readResponseItem(p)
	case "event_msg":
		r.readEventMessage(p)
	}
}

func (r *reader) readEventMessage(p *payload) {
	switch p.Type {
	case "item_completed":
		r.readCompletedItem(p)
	case "error":
		r.note("The model stopped: ", p.Message)
	case "token_count":
		// The count is repeated when only the rate limits have changed.
		if p.Info.Total != r.counted && p.Info.Last != (usage{}) {
			r.counted = p.Info.Total
			r.add(transcript.Event{Kind: usageOnly, Usage: p.Info.Last.tokens()})
		}
	}
}

func (r *reader) add(event transcript.Event) {
	event.Seq = r.seq()
	event.Time = cmp.Or(event.Time, r.time)
	event.Copied = r.copied
	if toolcall.IsModels(event) {
		event.Model = r.model
	}
	r.queue.Add(event)
}

func (r *reader) note(label string, message jsonl.Raw) {
	var text string
	_ = jsonl.Unmarshal(message, &text) // the label is worth a note by itself
	r.add(transcript.Event{Kind: transcript.Note, Text: label + cmp.Or(text, "no text was recorded")})
}

func (r *reader) readResponseItem(p *payload) {
	switch p.Type {
	case "function_call", "custom_tool_call", "local_shell_call":
		r.beginCall(p)
	case "function_call_output", "custom_tool_call_output":
		r.readOutput(p)
	case "web_search_call":
		r.add(transcript.Event{
			Kind: transcript.Tool, Tool: "web_search", Input: string(p.Action), EndTime: max(r.time, 1),
		})
	default:
		switch event := messageEvent(p); {
		case event.Kind == transcript.Tool:
			r.addUserCommand(event.Text)
		case event.Text != "":
			r.add(event)
		}
	}
}
