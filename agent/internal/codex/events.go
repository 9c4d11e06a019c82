package codex

import (
	"cmp"
	"slices"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// reader turns the lines of one rollout into events.
type reader struct {
	position
	workplace
	queue *toolcall.Queue
	model string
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

	e := &line.Value
	switch {
	case damage == nil && r.readEntry(e):
	case damage != nil && e.isRead():
		r.queue.Add(jsonl.DamageNote(r.seq(), r.time, damage))
	case !slices.Contains(passedOver, e.kind()):
		if cause := line.UnknownKind(e.kind()); cause != nil {
			r.queue.Add(jsonl.DamageNote(r.seq(), r.time, cause))
		}
	}
}

func (r *reader) readEntry(e *entry) (isKnown bool) {
	switch p := &e.Payload; e.Type {
	case "turn_context":
		r.model = cmp.Or(p.Model, r.model)
		r.directory = cmp.Or(localPath(p.Directory), r.directory)
	case "compacted":
		r.note("Compacted: ", p.Message)
	case "response_item":
		return r.readResponseItem(p)
	case "event_msg":
		return r.readEventMessage(p)
	default:
		return false
	}
	return true
}

func (r *reader) readEventMessage(p *payload) (isKnown bool) {
	switch {
	case p.Type == "item_completed" && p.Item.isRead():
		r.readItem(&p.Item, p.StartedAt, p.CompletedAt)
	case p.Type == patchEnded || p.Type == commandEnded:
		if r.calls.withID(p.CallID) == nil { // or else the call's output says the same
			r.readItem(p.legacyItem(), 0, 0)
		}
	case p.Type == "error":
		r.note("The model stopped: ", p.Message)
	case p.Type == "token_count":
		// The count is repeated when only the rate limits have changed.
		if p.Info.Total != r.counted && p.Info.Last != (usage{}) {
			r.counted = p.Info.Total
			r.queue.Spend(p.Info.Last.tokens())
			r.queue.Settle()
		}
	default:
		return p.Type == "item_started"
	}
	return true
}

func (r *reader) add(event transcript.Event) *transcript.Event {
	event.Seq = r.seq()
	event.Time = cmp.Or(event.Time, r.time)
	event.Copied = r.copied
	if toolcall.IsModels(event) {
		event.Model = r.model
	}
	return r.queue.Add(event)
}

func (r *reader) note(label string, message jsonl.Raw) {
	var text string
	_ = jsonl.Unmarshal(message, &text) // the label is worth a note by itself
	r.add(transcript.Event{Kind: transcript.Note, Text: label + cmp.Or(text, "no text was recorded")})
}

func (r *reader) readResponseItem(p *payload) (isKnown bool) {
	switch p.Type {
	case "function_call", "custom_tool_call", "local_shell_call":
		r.beginCall(p)
	case "function_call_output", "custom_tool_call_output":
		r.readOutput(p)
	case "web_search_call":
		r.add(transcript.Event{
			Kind: transcript.Tool, Tool: "web_search", Input: string(p.Action), EndTime: max(r.time, 1),
		})
	case "reasoning":
		var summary jsonl.Text
		_ = jsonl.Unmarshal(p.Summary, &summary) // one of another shape is not readable
		r.queue.Think(cmp.Or(joinTexts(textsOf(p.Content)), string(summary)))
	case "message", "agent_message":
		r.readMessage(p)
	default:
		return false
	}
	return true
}

func (r *reader) readMessage(p *payload) {
	r.shell = cmp.Or(shellInContext(p), r.shell)

	switch event := messageEvent(p, r.header); {
	case event.Kind == transcript.Tool:
		r.addUserCommand(event.Text)
	case event.Text != "":
		r.add(event)
	}
}
