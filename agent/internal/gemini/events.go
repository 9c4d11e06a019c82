package gemini

import (
	"cmp"
	"context"
	"iter"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/genai"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// events streams a transcript. An event's Seq is that of the row in which it first appears. A rewind or a
// compaction takes nothing away, since what was done stays done.
func events(ctx context.Context, path string) iter.Seq2[transcript.Event, error] {
	return jsonl.Events(ctx, path, func(queue *toolcall.Queue) func(*jsonl.Line[row]) {
		r := &reader{Reader: genai.NewReader(queue), messages: map[string]bool{}, calls: map[string]bool{}}
		r.Directory = directoryOf(path)
		if disk.IsWindowsPath(r.Directory) {
			r.Shell = transcript.PowerShell
		}
		return r.read
	})
}

type reader struct {
	*genai.Reader
	// created is when the session began. Older messages came from a fork's source.
	created int64
	// messages has the ids seen so far, each with whether its tokens were counted.
	messages map[string]bool
	// calls has the ids seen so far, each with whether the call has had its result.
	calls map[string]bool
}

func (r *reader) read(line *jsonl.Line[row]) {
	row := &line.Value
	if !line.Joined {
		r.Seq++
	}
	r.created = cmp.Or(r.created, int64(row.StartTime))
	r.Time = cmp.Or(int64(row.Timestamp), r.Time)
	r.Copied = r.Time < r.created

	if damage := cmp.Or(line.Damage, line.Damaged(row.check())); damage != nil {
		r.AddDamage(damage)
		return
	}

	isCounted, isRepeated := r.messages[row.ID]
	if row.ID != "" {
		r.messages[row.ID] = isCounted || row.Tokens != nil
	}
	if row.Tokens != nil && !isCounted {
		r.Spend(row.Tokens.usage())
	}

	r.Model = cmp.Or(row.Model, r.Model)
	if !isRepeated {
		r.readText(line)
	}
	r.readCalls(row.Calls)
}

func (r *reader) readText(line *jsonl.Line[row]) {
	switch message := &line.Value; message.Type {
	case "user":
		r.AddUserMessage(message.typedText())
	case "gemini":
		r.BeginResponse()
		for _, thought := range message.Thoughts {
			r.Think(thought.Subject + "\n" + thought.Text)
		}
		r.AddReply(genai.Text(message.Content))
	case "error":
		r.AddNote(genai.Text(message.Content))
	case "", "info", "warning":
	default:
		r.AddDamage(line.UnknownKind(message.Type))
	}
}

// readCalls starts the new calls at the time of their message, before it ends any at its own.
func (r *reader) readCalls(calls []call) {
	for _, call := range calls {
		if _, isStarted := r.calls[call.ID]; !isStarted {
			r.calls[call.ID] = false
			r.StartCall(call.Call)
		}
	}

	for _, call := range calls {
		if call.isOver() && !r.calls[call.ID] {
			r.calls[call.ID] = true
			r.Time = cmp.Or(int64(call.Timestamp), r.Time)
			r.EndCall(call.result())
		}
	}
}
