package copilot

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// Events streams the rows of a log that are the root's, or one subagent's. Each row takes one place in Seq.
func (a *Agent) Events(ctx context.Context, locator string) iter.Seq2[transcript.Event, error] {
	path, agentID := splitLocator(locator)
	return jsonl.Events(ctx, path, func(queue *toolcall.Queue) func(*jsonl.Line[row]) {
		r := &reader{queue: queue, agentID: agentID, polled: map[string]string{}}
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

	unspent transcript.Usage
	// hasUsageRows is false in the logs of releases that count only each message's output.
	hasUsageRows bool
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
		return func(d data) { r.addText(d.kind(r.agentID != ""), d.text()) }
	case "assistant.message":
		return r.readResponse
	case "session.usage_record":
		return r.readUsage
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

	// A subagent works where its root does. Damage that hides whose a row is goes to the root.
	movesAll := row.AgentID == "" && givesDirectory(row.Type)
	if !movesAll && !strings.EqualFold(row.AgentID, r.agentID) {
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
	if handle == nil {
		return nil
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
		event.Usage = r.unspent
		r.unspent = transcript.Usage{}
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
	if !r.hasUsageRows {
		r.unspent.Output += d.OutputTokens
	}
	r.addText(transcript.Reply, d.text())
}

func (r *reader) readUsage(d data) {
	r.hasUsageRows = true
	r.unspent = r.unspent.Add(d.Usage.tokens())
}

func (r *reader) readCompaction(d data) {
	if d.Success {
		r.addText(transcript.Note, "Compacted: "+d.Summary)
	}
}
