package claudecode

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// events streams a transcript. Each row takes one place in Seq, and a model's message one place
// for each of its blocks.
func (s *store) events(ctx context.Context, path string) iter.Seq2[transcript.Event, error] {
	return jsonl.Events(ctx, path, func(queue *toolcall.Queue) func(*jsonl.Line[row]) {
		r := newReader(path)
		r.findOriginal = func(firstRowID string) map[string]bool { return s.originals.rowsOf(path, firstRowID) }
		r.accounts.addSubagents = func(tally toolcall.Tally) { addSubagentsUsage(ctx, path, tally) }
		return r.reading(queue)
	})
}

func newReader(path string) *reader {
	rootID, _ := rootInPath(path)
	meta, _ := readSubagent(path) // Load reports metadata that cannot be read

	return &reader{
		rootID: rootID, meta: meta, inheriting: meta.IsFork || meta.isHelper(),
		seen: map[string]bool{}, accounts: accounts{byModel: toolcall.Tally{}},
	}
}

func (r *reader) reading(queue *toolcall.Queue) func(*jsonl.Line[row]) {
	r.queue = queue
	return r.read
}

type reader struct {
	queue  *toolcall.Queue
	rootID string
	meta   subagent
	// inheriting lasts while a subagent's rows are copies of its parent's.
	inheriting bool
	// firstQueued is when this session was given its first prompt. Older rows came from a fork's source.
	firstQueued int64
	// originalRows has the ids of the rows that a backgrounded copy took over. It is nil before the first message.
	originalRows map[string]bool
	findOriginal func(firstRowID string) map[string]bool
	typedAhead   typedAhead

	// These are the current row's.
	seq, time int64
	directory string
	copied    bool

	// seen has the ids of the rows so far. A compaction may append earlier rows again.
	seen     map[string]bool
	accounts accounts
}

func (r *reader) read(line *jsonl.Line[row]) {
	row := &line.Value
	if !line.Joined {
		r.seq++
	}
	if r.isRepeated(row) {
		return
	}
	r.moveTo(row)

	switch damage := cmp.Or(line.Damage, line.Damaged(row.check())); {
	case damage != nil && mayBeMessage(row.Type):
		r.queue.Add(jsonl.DamageNote(r.seq, r.time, damage))
	case damage != nil:
		r.readOther(line)
	case row.Type == "assistant":
		r.readResponse(line)
	case row.Type == "user":
		r.readUser(row)
	case row.Type == "call-started":
		if call := r.queue.Call(row.StartedCall); call != nil {
			call.Time = r.time // it may have waited for permission
		}
	case row.Type == "cost-state":
		r.readTotals(row)
	case row.Type == "queue-operation":
		r.readQueueOperation(row)
	case row.Attachment.Type == "queued_command":
		r.readQueuedCommand(row)
	default:
		r.readOther(line)
	}
}

func (r *reader) readOther(line *jsonl.Line[row]) {
	if !slices.Contains(passedOver, line.Value.Type) {
		r.addUnknown(line.UnknownKind(line.Value.Type))
	}
}

// isRepeated steps over a row that the transcript has had before, and the places of its blocks.
func (r *reader) isRepeated(row *row) bool {
	if row.ID == "" || !r.seen[row.ID] {
		r.seen[row.ID] = true
		return false
	}

	if row.Type == "assistant" {
		r.seq += int64(max(len(row.Message.Content)-1, 0))
	}
	return true
}

func (r *reader) addUnknown(cause error) {
	if cause != nil {
		r.queue.Add(jsonl.DamageNote(r.seq, r.time, cause))
	}
}

// moveTo works out when and where a row was written, and whether by this session.
func (r *reader) moveTo(row *row) {
	if r.time == 0 && row.Type == "queue-operation" {
		r.firstQueued = int64(row.Timestamp)
	}
	r.time = cmp.Or(int64(row.Timestamp), r.time)
	r.directory = cmp.Or(row.Directory, r.directory)

	if r.originalRows == nil && (row.Type == "user" || row.Type == "assistant") {
		r.originalRows = map[string]bool{}
		if row.SessionKind == backgroundKind && r.meta.agentID == "" {
			r.originalRows = r.findOriginal(row.ID)
		}
	}

	r.inheriting = r.inheriting && !r.meta.beginsWith(row.Message.Content)
	namesOther := r.isOther(row.SessionID) || r.isOther(row.RequestSessionID) || r.isOther(row.ForkedFrom.SessionID)
	r.copied = r.inheriting || namesOther || r.time < r.firstQueued || r.originalRows[row.ID]
	r.accounts.inherited = r.accounts.inherited || r.copied
}

func (r *reader) isOther(sessionID string) bool {
	return sessionID != "" && r.rootID != "" && !strings.EqualFold(sessionID, r.rootID)
}

func (r *reader) add(event transcript.Event) {
	event.Seq = r.seq
	event.Time = r.time
	event.Copied = r.copied
	r.queue.Add(event)
}

func (r *reader) readResponse(line *jsonl.Line[row]) {
	row := &line.Value
	m := &row.Message
	r.queue.Spend(r.accounts.spend(m))

	for i, block := range m.Content {
		if i > 0 {
			r.seq++
		}

		switch {
		case block.Type == "tool_use":
			r.addModels(newCall(block, r.directory), m.Model)
		case block.Type == "thinking":
			r.queue.Think(block.Thinking)
		case block.Text == "" && block.Type != "server_tool_use": // which runs on the provider's machine
			r.addUnknown(line.Damaged(jsonl.UnknownKind(block.Type, block.Input)))
		case block.Text == "":
			continue
		case row.IsModelError:
			r.addModels(transcript.Event{Kind: transcript.Note, Text: "The model stopped: " + block.Text}, m.Model)
		default:
			r.addModels(transcript.Event{Kind: transcript.Reply, Text: block.Text}, m.Model)
		}
	}
}

func (r *reader) addModels(event transcript.Event, model string) {
	if model != "<synthetic>" { // Claude Code's name for itself, when it speaks in the model's place
		event.Model = model
	}
	r.add(event)
}

func (r *reader) readUser(row *row) {
	text := typedText(row.Message.Content)
	for _, block := range row.Message.Content {
		if block.Type != "tool_result" {
			continue
		}

		if call := r.queue.Call(block.ResultOf); call != nil {
			r.readResult(call, block)
		} else if text == "" && len(row.Message.Content) == 1 { // the row has one place
			// The call's own row is damaged. Without it nothing says which file the output shows, so that is left out.
			r.add(transcript.Event{
				Kind: transcript.Tool, CallID: block.ResultOf, EndTime: max(r.time, 1), Failed: block.IsError,
			})
		}
	}

	switch {
	case row.IsCompactSummary:
		r.add(transcript.Event{Kind: transcript.Note, Text: "Compacted: " + text})
	case row.IsMeta && row.Origin.Kind == "": // standing instructions, such as a skill's body
	case text != "":
		// A turn starts only when the queue is empty, so whatever is left was lost at an exit.
		r.typedAhead = typedAhead{}
		r.readText(text, row.sender)
	}
}

func (r *reader) readResult(call *transcript.Event, result block) {
	if job := startedJob(string(result.Output.Text)); job != "" && call.Command != "" {
		r.queue.StartJob(job, call)
		return
	}

	complete(call, result, r.time)
	r.readJobOutput(call)
	if feedback := feedbackIn(result); feedback != "" {
		r.add(transcript.Event{Kind: transcript.Prompt, Text: feedback})
	}
}

func (r *reader) readText(raw string, from sender) {
	r.readJobNotice(raw)

	switch kind, text := classify(raw, from); {
	case kind == transcript.Tool:
		r.queue.Abandon() // or one that was interrupted would get this one's output
		r.add(transcript.Event{Kind: kind, Tool: toolcall.Typed, Command: text, Directory: r.directory})
	case strings.HasPrefix(raw, "<bash-stdout>"):
		// A "!" command has no id, and its output is the row after it.
		if call := r.queue.Call(""); call != nil {
			call.EndTime = max(r.time, 1)
			call.Output = text
			call.ExitUnknown = true
		}
	case text != "":
		r.add(transcript.Event{Kind: kind, Text: text})
	}
}
