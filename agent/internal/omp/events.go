package omp

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"provenance/agent/internal/jsonl"
	"provenance/transcript"
)

// entry is one line of a transcript. Its parentId links entries, not sessions, and is not needed:
// an abandoned branch still ran its commands.
type entry struct {
	sender
	Type       string       `json:"type"`
	Timestamp  jsonl.Millis `json:"timestamp"`
	Directory  string       `json:"cwd"`
	Message    message      `json:"message"`
	Summary    string       `json:"summary"`
	CustomType string       `json:"customType"`
	Data       struct {
		ToolCallID string `json:"toolCallId"`
	} `json:"data"`
	Content jsonl.Text `json:"content"`
	Details jsonl.Raw  `json:"details"`
}

// UnmarshalJSONFrom refuses a line that would otherwise be passed over for want of a field.
func (e *entry) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	type fields entry
	switch err := json.UnmarshalDecode(decoder, (*fields)(e)); {
	case err != nil:
		return err
	case e.Type == "":
		return errors.New("it has no type")
	case e.Type == "message" && (e.Message.Role == "" || e.Message.Content == nil && (e.Message.Role == "user" || e.Message.Role == "assistant")):
		return errors.New("its message has no role or no content")
	}
	return nil
}

type message struct {
	sender
	Role         string                      `json:"role"`
	Content      jsonl.Blocks[block, *block] `json:"content"`
	Timestamp    jsonl.Millis                `json:"timestamp"`
	Model        string                      `json:"model"`
	Usage        usage                       `json:"usage"`
	ErrorMessage string                      `json:"errorMessage"`

	ToolCallID string    `json:"toolCallId"`
	IsError    bool      `json:"isError"`
	ToolName   string    `json:"toolName"`
	Details    jsonl.Raw `json:"details"`

	Command   string `json:"command"`
	Output    string `json:"output"`
	ExitCode  int    `json:"exitCode"`
	Cancelled bool   `json:"cancelled"`
}

type block struct {
	Type      string     `json:"type"`
	Text      jsonl.Long `json:"text"`
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Arguments jsonl.Raw  `json:"arguments"`
}

func (b *block) SetText(text string) { b.Type, b.Text = "text", jsonl.Long(text) }

type usage struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
	Cost       struct {
		Total float64 `json:"total"`
	} `json:"cost"`
}

func (m message) text() string {
	var text string
	for _, block := range m.Content {
		if text != "" && block.Text != "" {
			text += "\n"
		}
		text += string(block.Text)
	}
	return text
}

// Events streams a transcript. Each line below the title slot takes one place in Seq, and a
// model's message one place for each of its blocks.
func (a *Agent) Events(ctx context.Context, path string) iter.Seq2[transcript.Event, error] {
	return jsonl.Events(ctx, path, func(queue *jsonl.Queue) func(jsonl.Line[entry]) {
		return (&reader{queue: queue, isSubagent: isSubagent(path)}).read
	})
}

type reader struct {
	queue      *jsonl.Queue
	directory  string
	created    int64
	isSubagent bool
	// proposed are the edits that ast_edit has shown, and nothing has applied yet.
	proposed []transcript.Edit
	// seq and time are the current line's.
	seq, time int64
}

func (r *reader) read(line jsonl.Line[entry]) {
	entry, previousTime := line.Value, r.time
	if entry.Type == "title" {
		return
	}
	if !line.Joined {
		r.seq++
	}
	r.time = cmp.Or(int64(entry.Timestamp), int64(entry.Message.Timestamp), r.time)
	switch {
	case line.Damage != nil:
		// Entries of other types may give these field names any meaning.
		if entry.Type == "" || entry.Type == "message" {
			r.queue.Add(jsonl.DamageNote(r.seq, r.time, line.Damage))
		}
	case entry.Type == "session":
		r.directory, r.created = entry.Directory, r.time
	case entry.Type == "message":
		r.readMessage(entry.Message, previousTime)
	case entry.Type == "compaction":
		r.add(transcript.Event{Kind: transcript.Note, Text: "Compacted: " + entry.Summary})
	case entry.Type == "branch_summary":
		r.add(transcript.Event{Kind: transcript.Note, Text: "Left a branch: " + entry.Summary})
	case entry.CustomType == jobResult:
		r.readJobResult(entry)
	case entry.CustomType == skillPrompt && entry.Attribution != "agent":
		r.add(transcript.Event{Kind: transcript.Prompt, Text: typedSkill(entry.Details)})
	case entry.CustomType == "tool_execution_start":
		if call := r.queue.Call(entry.Data.ToolCallID); call != nil {
			call.Time = r.time
		}
	}
}

func (r *reader) add(event transcript.Event) {
	event.Seq, event.Time, event.Copied = r.seq, cmp.Or(event.Time, r.time), r.time < r.created
	r.queue.Add(event)
}

func (r *reader) readMessage(m message, previousTime int64) {
	switch m.Role {
	case "user":
		kind, text := classify(m.text(), m.sender, r.isSubagent)
		r.add(transcript.Event{Kind: kind, Text: text})
	case "assistant":
		r.queue.Abandon()
		r.readResponse(m)
	case "toolResult":
		if call := r.queue.Call(m.ToolCallID); call != nil {
			r.readResult(call, m)
			return
		}
		// The call's own line is damaged. Without it nothing says which file the output shows, so that is left out.
		r.add(transcript.Event{Kind: transcript.Tool, Tool: m.ToolName, CallID: m.ToolCallID, EndTime: r.time, Failed: m.IsError})
	case "bashExecution":
		// A "!" command is written when it ends; all that is known of its start is the entry before.
		ended := cmp.Or(int64(m.Timestamp), r.time)
		r.add(transcript.Event{
			Kind: transcript.Tool, Tool: "!", Time: min(previousTime, ended), EndTime: ended,
			Command: m.Command, Directory: r.directory, Output: m.Output, Failed: m.ExitCode != 0, ExitCode: m.ExitCode,
			ExitUnknown: m.Cancelled,
		})
	}
}

func (r *reader) readResult(call *transcript.Event, result message) {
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
}

func (r *reader) readResponse(m message) {
	unspent := transcript.Usage{
		Input: m.Usage.Input, Output: m.Usage.Output, CacheRead: m.Usage.CacheRead, CacheWrite: m.Usage.CacheWrite, Cost: m.Usage.Cost.Total,
	}
	add := func(event transcript.Event) {
		event.Model, event.Usage, unspent = m.Model, unspent, transcript.Usage{}
		r.add(event)
	}
	for i, block := range m.Content {
		if i > 0 {
			r.seq++
		}
		switch {
		case block.Type == "toolCall":
			add(newCall(block, r.directory))
		case block.Type == "text" && block.Text != "":
			add(transcript.Event{Kind: transcript.Reply, Text: string(block.Text)})
		}
	}
	if m.ErrorMessage != "" {
		r.seq++
		add(transcript.Event{Kind: transcript.Note, Text: "The model stopped: " + m.ErrorMessage})
	}
}
