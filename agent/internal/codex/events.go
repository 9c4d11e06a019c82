package codex

import (
	"cmp"

	"provenance/agent/internal/jsonl"
	"provenance/transcript"
)

// reader turns the lines of one rollout into events.
type reader struct {
	position
	queue     *jsonl.Queue
	directory string
	model     string
	counted   usage
	calls     calls
}

func (r *reader) read(line jsonl.Line[entry]) {
	r.advance(&line)
	p := &line.Value.Payload
	switch kind := line.Value.Type; {
	case line.Damage != nil:
		if line.Value.isRead() {
			r.queue.Add(jsonl.DamageNote(r.seq(), r.time, line.Damage))
		}
	case kind == "turn_context":
		r.model, r.directory = cmp.Or(p.Model, r.model), cmp.Or(localPath(p.Directory), r.directory)
	case kind == "compacted":
		r.note("Compacted: ", p.Message)
	case kind == "response_item":
		r.readResponseItem(p)
	case kind != "event_msg":
	case p.Type == "item_completed":
		r.readCompletedItem(p)
	case p.Type == "error":
		r.note("The model stopped: ", p.Message)
	case p.Type == "token_count" && p.Info.Total != r.counted && p.Info.Last != usage{}:
		// The count is repeated when only the rate limits have changed. Its input includes the cache.
		u := p.Info.Last
		r.counted = p.Info.Total
		r.add(transcript.Event{Kind: usageOnly, Usage: transcript.Usage{
			Input: max(0, u.Input-u.CacheRead-u.CacheWrite), Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite,
		}})
	}
}

func (r *reader) add(event transcript.Event) {
	event.Seq, event.Time, event.Copied = r.seq(), cmp.Or(event.Time, r.time), r.copied
	if event.Kind == transcript.Reply || event.Kind == transcript.Tool && event.Tool != userShell {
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
		r.add(transcript.Event{Kind: transcript.Tool, Tool: "web_search", Input: string(p.Action), EndTime: max(r.time, 1)})
	default:
		switch event := messageEvent(p); {
		case event.Kind == transcript.Tool:
			r.addUserCommand(event.Text)
		case event.Text != "":
			r.add(event)
		}
	}
}
