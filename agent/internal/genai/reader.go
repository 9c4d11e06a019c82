package genai

import (
	"cmp"
	"slices"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// Reader turns messages into events. The agent's own reader keeps the exported fields up to date, row by row.
type Reader struct {
	Seq       int64
	Time      int64
	Directory string
	Model     string
	Shell     string
	// Copied is true within the history that a fork took over.
	Copied bool

	queue *toolcall.Queue
	// nested has the calls that each unfinished script has made, by the script's id.
	nested map[string][]*transcript.Event
	// polled has the job that each unfinished call asks about, by the call's id.
	polled map[string]string
}

// NewReader returns a reader that puts its events in a queue.
func NewReader(queue *toolcall.Queue) *Reader {
	return &Reader{queue: queue, polled: map[string]string{}, nested: map[string][]*transcript.Event{}}
}

func (r *Reader) add(event transcript.Event) {
	event.Seq = r.Seq
	event.Time = r.Time
	event.Copied = r.Copied
	r.queue.Add(event)
}

func (r *Reader) addModels(event transcript.Event) {
	event.Model = r.Model
	r.add(event)
}

// AddDamage notes a row that cannot be read or understood, unless damage is nil.
func (r *Reader) AddDamage(damage error) {
	if damage != nil {
		r.queue.Add(jsonl.DamageNote(r.Seq, r.Time, damage))
	}
}

// AddNote adds what the agent itself said.
func (r *Reader) AddNote(text string) {
	if text != "" {
		r.add(transcript.Event{Kind: transcript.Note, Text: text, Repeats: r.readJobNotices(text)})
	}
}

// AddUserMessage adds a prompt, or whatever else was sent in the user's name.
func (r *Reader) AddUserMessage(message string) {
	switch kind, text := Classify(message); {
	case text == "":
	case kind == transcript.Note:
		r.AddNote(text)
	case kind == transcript.Tool:
		call := typedCall(text)
		call.Directory = r.Directory
		call.Shell = r.Shell
		call.EndTime = max(r.Time, 1)
		r.add(call)
	default:
		r.add(transcript.Event{Kind: kind, Text: text})
	}
}

// BeginResponse gives up on the calls that are still without a result, since the model has gone on.
func (r *Reader) BeginResponse() { r.queue.Abandon() }

// Spend counts the tokens of a response.
func (r *Reader) Spend(usage transcript.Usage) { r.queue.Spend(usage) }

// AddSideCall counts the tokens of a request outside the conversation.
func (r *Reader) AddSideCall(model string, usage transcript.Usage) {
	r.add(toolcall.SideCall("a side call", model, usage))
}

// Think notes the model's reasoning.
func (r *Reader) Think(text string) { r.queue.Think(text) }

// AddReply adds what the model said, if anything.
func (r *Reader) AddReply(text string) {
	if text != "" {
		r.addModels(transcript.Event{Kind: transcript.Reply, Text: text})
	}
}

// StartCall adds a call, which waits for [Reader.EndCall].
func (r *Reader) StartCall(request Call) {
	call, job := newCall(request, r.Directory)
	if call.Command != "" {
		call.Shell = r.Shell
	}
	if job != "" {
		r.polled[request.ID] = job
	}
	r.addModels(call)
}

// Result is a response, with what the agent recorded beside it.
type Result struct {
	Response
	Failed bool
	// NeverRan is true where the agent says so.
	NeverRan bool
	// Shown is a command's output as the user saw it, if that is known.
	Shown string
}

// refusals are the words with which the agents decline a call.
var refusals = []string{
	"User denied execution", "User did not allow tool call", "denied by policy",
	"denied by permission rules", "permission was declined", "Blocked: ",
}

// EndCall completes the call that a result belongs to.
func (r *Reader) EndCall(result Result) {
	job := r.polled[result.CallID]
	delete(r.polled, result.CallID)

	call := r.queue.Call(result.CallID)
	if call == nil {
		return
	}
	call.Output = unwrap(cmp.Or(result.Body.Error, result.Body.Output))
	call.Failed = result.Failed || result.Body.Error != ""

	if call.Tool == scriptTool {
		r.endScript(call)
		return
	}
	if call.Command != "" {
		r.endCommand(call, result)
		return
	}

	toolcall.End(call, r.Time)
	result.explainFailure(call)
	r.readJobNews(job, call)
	if call.Tool == "list_background_processes" {
		r.readJobList(call.Output)
	}
}

func (r *Reader) endCommand(call *transcript.Event, result Result) {
	report, hasReport := readShellReport(call.Output, result.Shown)
	if !hasReport && !call.Failed {
		if job := startedJob(call.Output); job != "" {
			r.queue.StartJob(job, call)
			return
		}
	}

	toolcall.End(call, r.Time)
	if hasReport {
		call.Output = report.output
		call.ExitCode = report.exitCode
		call.Failed = call.Failed || report.exitCode != 0 || report.killed
		return
	}

	result.explainFailure(call)
	call.Failed = call.Failed || wasCancelled(call.Output)
	call.ExitUnknown = !call.Failed
}

// explainFailure marks a failed call that never ran.
func (result Result) explainFailure(call *transcript.Event) {
	switch {
	case call.Failed && isRefusal(call.Output):
		toolcall.Refuse(call)
	case call.Failed && result.NeverRan:
		toolcall.FailToStart(call)
	}
}

// isRefusal reads only the first line, since a command's own output may follow that.
func isRefusal(cause string) bool {
	firstLine, _, _ := strings.Cut(cause, "\n")
	return slices.ContainsFunc(refusals, func(words string) bool { return strings.Contains(firstLine, words) })
}

// unwrap removes the tags with which Gemini CLI tells the model not to obey a result.
func unwrap(result string) string {
	return strings.TrimSuffix(strings.TrimPrefix(result, "<untrusted_context>\n"), "\n</untrusted_context>")
}
