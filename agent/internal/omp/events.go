package omp

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// events streams a transcript. Each line below the title slot takes one place in Seq, and a
// model's message one place for each of its blocks.
func events(ctx context.Context, path string) iter.Seq2[transcript.Event, error] {
	return jsonl.Events(ctx, path, func(queue *toolcall.Queue) func(*jsonl.Line[entry]) {
		r := &reader{queue: queue, isSubagent: isSubagent(path)}
		return r.read
	})
}

type reader struct {
	queue      *toolcall.Queue
	directory  string
	isSubagent bool
	// created is when the session began. Older entries came from a fork's source.
	created int64
	// proposed are the edits that ast_edit has shown, and nothing has applied yet.
	proposed []transcript.Edit
	// seq and time are the current line's.
	seq, time int64
}

func (r *reader) read(line *jsonl.Line[entry]) {
	entry := &line.Value
	if entry.Type == "title" {
		return
	}

	if !line.Joined {
		r.seq++
	}
	previousTime := r.time
	r.time = cmp.Or(int64(entry.Timestamp), int64(entry.Message.Timestamp), r.time)

	switch damage := cmp.Or(line.Damage, line.Damaged(entry.check())); {
	case damage != nil:
		// Entries of other types may give these field names any meaning.
		if entry.Type == "" || entry.Type == "message" {
			r.queue.Add(jsonl.DamageNote(r.seq, r.time, damage))
		} else {
			r.addUnknown(line, entry.Type)
		}
	case entry.Type == "session":
		r.directory = entry.Directory
		r.created = r.time
	case entry.Type == "message":
		r.readMessage(line, previousTime)
	case entry.Type == "compaction":
		r.add(transcript.Event{Kind: transcript.Note, Text: "Compacted: " + entry.Summary, Usage: entry.Usage.tokens()})
	case entry.Type == "branch_summary":
		text := "Left a branch: " + entry.Summary
		r.add(transcript.Event{Kind: transcript.Note, Text: text, Usage: entry.Usage.tokens()})
	case entry.Type == "usage" || entry.Type == "model_usage":
		var model string
		_ = jsonl.Unmarshal(entry.Model, &model) // the tokens count without it
		r.add(toolcall.SideCall(cmp.Or(entry.Purpose, entry.Kind, "a side call"), model, entry.Usage.tokens()))
	case entry.CustomType == jobResult:
		r.readJobResult(entry)
	case entry.CustomType == skillPrompt && entry.Attribution != "agent":
		r.add(transcript.Event{Kind: transcript.Prompt, Text: typedSkill(entry.Details)})
	case entry.CustomType == "tool_execution_start":
		if call := r.queue.Call(entry.Data.ToolCallID); call != nil {
			call.Time = r.time // it may have waited for permission, or for the calls before it
		}
	default:
		r.addUnknown(line, entry.Type)
	}
}

func (r *reader) addUnknown(line *jsonl.Line[entry], kind string) {
	if slices.Contains(passedOver, kind) {
		return
	}
	if cause := line.UnknownKind(kind); cause != nil {
		r.queue.Add(jsonl.DamageNote(r.seq, r.time, cause))
	}
}

func (r *reader) add(event transcript.Event) {
	event.Seq = r.seq
	event.Time = cmp.Or(event.Time, r.time)
	event.Copied = r.time < r.created
	r.queue.Add(event)
}

func (r *reader) readMessage(line *jsonl.Line[entry], previousTime int64) {
	switch m := &line.Value.Message; m.Role {
	case "user":
		kind, text := classify(m.text(), m.sender, r.isSubagent)
		r.add(transcript.Event{Kind: kind, Text: text})
	case "assistant":
		r.queue.Abandon()
		r.readResponse(m)
	case "toolResult":
		r.readResult(m)
	case "bashExecution":
		r.readTypedCommand(m, previousTime)
	default:
		r.addUnknown(line, m.Role)
	}
}

// readTypedCommand reads a "!" command. It is written when it ends; all that is known of its start is the entry before.
func (r *reader) readTypedCommand(m *message, previousTime int64) {
	ended := cmp.Or(int64(m.Timestamp), r.time)
	r.add(transcript.Event{
		Kind:        transcript.Tool,
		Tool:        toolcall.Typed,
		Time:        min(previousTime, ended),
		EndTime:     ended,
		Command:     m.Command,
		Directory:   r.directory,
		Output:      m.Output,
		Failed:      m.ExitCode != 0,
		ExitCode:    m.ExitCode,
		ExitUnknown: m.Cancelled,
	})
}

func (r *reader) readResult(result *message) {
	call := r.queue.Call(result.ToolCallID)
	if call == nil {
		// The call's own line is damaged. Without it nothing says which file the output shows, so that is left out.
		r.add(transcript.Event{
			Kind: transcript.Tool, Tool: result.ToolName, CallID: result.ToolCallID,
			EndTime: r.time, Failed: result.IsError,
		})
		return
	}

	call.Usage = call.Usage.Add(result.Usage.tokens()) // of a tool that asked a model itself

	// The details of a read or an edit are long, and have no jobs.
	var jobs jobDetails
	if call.Command != "" || call.Input != "" {
		jobs = jobsIn(result.Details)
	}
	if jobs.Async.State == "running" && call.Command != "" {
		r.queue.StartJob(jobs.Async.JobID, call)
		return
	}

	complete(call, result, r.time)
	if call.Input != "" {
		r.readAwaitedJobs(call, jobs)
		r.readASTEdit(call, result.Details)
	}
	if result.Nested != nil || call.Tool == scriptTool {
		r.readNestedCalls(call, result)
	}
}

func (r *reader) readResponse(m *message) {
	r.queue.Spend(m.Usage.tokens())
	add := func(event transcript.Event) {
		event.Model = m.Model
		r.add(event)
	}

	for i, block := range m.Content {
		if i > 0 {
			r.seq++
		}

		switch {
		case block.Type == "toolCall":
			add(newCall(block, r.directory))
		case block.Type == "thinking":
			r.queue.Think(block.Thinking)
		case block.Type == "text" && block.Text != "":
			add(transcript.Event{Kind: transcript.Reply, Text: block.Text})
		}
	}

	if m.ErrorMessage != "" {
		r.seq++
		add(transcript.Event{Kind: transcript.Note, Text: "The model stopped: " + m.ErrorMessage})
	}
}
