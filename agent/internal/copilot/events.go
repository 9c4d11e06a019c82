package copilot

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// Events streams the rows of a log that are the root's, or one subagent's. Each row takes one place in Seq.
func (a *source) Events(ctx context.Context, locator string) iter.Seq2[transcript.Event, error] {
	path, agentID := splitLocator(locator)
	return jsonl.Events(ctx, path, func(queue *toolcall.Queue) func(*jsonl.Line[row]) {
		r := &reader{queue: queue, agentID: agentID, polled: map[string]string{}, accounts: newAccounts()}
		return r.read
	})
}

type reader struct {
	queue   *toolcall.Queue
	agentID string
	// created is when the session began. Older rows came from a fork's source.
	created int64
	// polled has the job that each unfinished call asks about, by the call's id.
	polled map[string]string

	// These are the current row's.
	seq, time        int64
	directory, model string

	accounts accounts
}

func givesDirectory(rowType string) bool {
	return rowType == "session.start" || rowType == "session.resume" || rowType == "session.context_changed"
}

// handler returns nil for a type of row that says nothing of the work.
func (r *reader) handler(rowType string) func(data) {
	if givesDirectory(rowType) {
		return func(d data) { r.directory = cmp.Or(d.Context.Directory, d.Directory, r.directory) }
	}

	switch rowType {
	case "user.message":
		return func(d data) { r.addText(d.request(r.agentID != "")) }
	case "assistant.message":
		return r.readResponse
	case "assistant.reasoning":
		return func(d data) { r.queue.Think(d.text()) }
	case "session.shutdown":
		return r.readTotals
	case "tool.execution_start":
		return r.startCall
	case "tool.user_requested":
		return r.startTypedCall
	case "tool.execution_complete":
		return r.endCall
	case "system.notification":
		return r.readNotice
	case "session.compaction_complete":
		return r.readCompaction
	case "session.error":
		return func(d data) { r.addText(transcript.Note, "The model stopped: "+d.Message) }
	default:
		return nil
	}
}

func (r *reader) read(line *jsonl.Line[row]) {
	row := line.Value
	if !line.Joined {
		r.seq++
	}
	r.time = cmp.Or(int64(row.Timestamp), r.time)
	if row.Type == "session.start" {
		r.created = r.time
	}

	// A root counts its subagents' tokens as well, since the totals include them.
	isOwn := strings.EqualFold(row.AgentID, r.agentID)
	if isOwn {
		r.queue.Spend(r.accounts.read(row))
	} else if r.agentID == "" {
		r.accounts.read(row)
	}

	// A subagent works where its root does. Damage that hides whose a row is goes to the root.
	if movesAll := row.AgentID == "" && givesDirectory(row.Type); !movesAll && !isOwn {
		return
	}

	if err := cmp.Or(line.Damage, line.Damaged(r.readData(row))); err != nil {
		r.queue.Add(jsonl.DamageNote(r.seq, r.time, err))
	}
}

func (r *reader) readData(row row) error {
	if row.Type == "" {
		return errors.New("a row without a type")
	}

	handle := r.handler(row.Type)
	if handle == nil && isPassedOver(row.Type) {
		return nil
	} else if handle == nil {
		return jsonl.UnknownKind(row.Type, row.Data)
	}

	d, err := row.decode()
	if err != nil {
		return err
	}
	if d.Content == nil && strings.HasSuffix(row.Type, ".message") {
		return errors.New("a message without content")
	}

	handle(d)
	return nil
}

func (r *reader) add(event transcript.Event) {
	event.Seq = r.seq
	event.Time = r.time
	event.Copied = r.time < r.created

	if toolcall.IsModels(event) {
		event.Model = r.model
	}
	r.queue.Add(event)
}

func (r *reader) addText(kind transcript.Kind, text string) {
	if text = strings.TrimSpace(text); text != "" {
		r.add(transcript.Event{Kind: kind, Text: text})
	}
}

// readResponse leaves the response's calls to the rows that start them, which say when they ran.
func (r *reader) readResponse(d data) {
	r.model = cmp.Or(d.Model, r.model)
	r.queue.Think(d.Reasoning)
	r.addText(transcript.Reply, d.text())
}

func (r *reader) readCompaction(d data) {
	if d.Success {
		r.addText(transcript.Note, "Compacted: "+d.Summary)
	}
	r.queue.Settle()
}

// isPassedOver is true of the types of row that repeat what others say, though they may name a call.
func isPassedOver(rowType string) bool {
	return markup.StartsWithAny(rowType, []string{
		"hook.", "permission.", "skill.", "subagent.", "system.message", "external_tool.", "tool_search.",
		"assistant.turn_", "session.usage_", "session.task_complete", "human_response.",
	})
}
