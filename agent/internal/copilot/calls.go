package copilot

import (
	"cmp"
	"strconv"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/internal/base/lazy"
	"provenance/transcript"
)

// A command's output ends with a line that gives its exit code, or the name under which it goes on running.
// A notice then gives the code, and a call of read_bash the output.
var (
	endedLine   = lazy.Regexp(`^<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>$`)
	runningLine = lazy.Regexp(`^<command (?:started in (?:detached )?background )?with shellId: ([^\s>]+)`)
)

// shellResult is a command's output, apart from its last line's news.
type shellResult struct {
	output   string
	exitCode *int
	job      string
}

func readShellResult(d data) shellResult {
	result := shellResult{output: d.Result.Content, exitCode: d.Shell.ExitCode}
	lastLineAt := strings.LastIndexByte(result.output, '\n') + 1
	before, lastLine := result.output[:lastLineAt], result.output[lastLineAt:]

	if match := endedLine().FindStringSubmatch(lastLine); match != nil {
		code, _ := strconv.Atoi(match[1])
		result.exitCode = cmp.Or(result.exitCode, &code)
		result.output = strings.TrimSuffix(before, "\n")
	} else if match := runningLine().FindStringSubmatch(lastLine); match != nil && result.exitCode == nil {
		result.job = match[1]
		result.output = strings.TrimSuffix(before, "\n")
	}
	return result
}

func (r *reader) startCall(d data) {
	if d.CallID != "" && r.queue.Call(d.CallID) != nil {
		return // the user typed it
	}

	call, job := newCall(d, r.directory)
	if job != "" {
		r.polled[d.CallID] = job
	}
	r.model = cmp.Or(d.Model, r.model)
	r.add(call)
}

func (r *reader) startTypedCall(d data) {
	d.Tool = toolcall.Typed
	r.startCall(d)
}

func (r *reader) endCall(d data) {
	job := r.polled[d.CallID]
	delete(r.polled, d.CallID)

	call := r.queue.Call(d.CallID)
	switch {
	case call == nil:
	case !d.Success:
		r.failCall(call, d.Error)
	case call.Command != "":
		r.endCommand(call, readShellResult(d))
	default:
		toolcall.End(call, r.time)
		call.Output = d.Result.Content
		call.Repeats = r.queue.CallsOf(job)
		r.updateJob(job, d)
	}
}

func (r *reader) failCall(call *transcript.Event, rawCause jsonl.Raw) {
	var cause struct {
		Message string `json:"message"`
		Code    string `json:"code"`
	}
	_ = jsonl.Unmarshal(rawCause, &cause) // it has failed, whatever the cause

	toolcall.End(call, r.time)
	call.Output = cause.Message
	call.Failed = true
	call.Refused = cause.Code == "denied" || cause.Code == "rejected" ||
		strings.HasPrefix(cause.Message, "Command not executed.")

	if _, feedback, _ := strings.Cut(cause.Message, "User feedback: "); call.Refused {
		r.addText(transcript.Prompt, feedback)
	}
}

func (r *reader) endCommand(call *transcript.Event, result shellResult) {
	call.Output = result.output
	if result.job != "" {
		r.queue.StartJob(result.job, call)
		return
	}
	toolcall.EndCommand(call, r.time, result.exitCode)
}

// updateJob hands what a call fetched of a job's output to the job's own call.
func (r *reader) updateJob(job string, fetched data) {
	call := r.queue.Job(job)
	if call == nil {
		return
	}

	result := readShellResult(fetched)
	if strings.HasPrefix(result.output, call.Output) {
		call.Output = result.output
	} else {
		call.Output += "\n" + result.output // only what is new
	}

	if result.exitCode != nil && call.Running() {
		toolcall.EndCommand(call, r.time, result.exitCode)
	}
	if !call.Running() {
		r.queue.EndJob(job)
	}
}

// readNotice ends the call that a notice is about. It stays held for its output.
func (r *reader) readNotice(d data) {
	if call := r.queue.Job(d.Kind.ShellID); call != nil && call.Running() {
		toolcall.EndCommand(call, r.time, d.Kind.ExitCode)
	}
	r.add(transcript.Event{Kind: transcript.Note, Text: d.text(), Repeats: r.queue.CallsOf(d.Kind.ShellID)})
}
