package codex

import (
	"cmp"
	"slices"
	"strings"

	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// remembered is how many calls and processes are kept in mind for lines that come late.
const remembered = 256

// calls is what later lines need to know about earlier calls. Every release records a call and its
// output as the model saw them. Newer ones add an item when a command or a patch has really ended.
type calls struct {
	recent []begunCall
	// scripts are the latest calls that run a program, whose commands are items of their own.
	scripts []string
	// userCommandSeen says that the coming record of a "!" command repeats an item.
	userCommandSeen bool
}

type begunCall struct {
	id string
	// process numbers a command that outlived its call.
	process int64
	// polls is the process that this call asks about.
	polls int64
}

// remember appends to a list, and forgets its oldest.
func remember[T any](list []T, latest T) []T {
	return append(list[max(0, len(list)-remembered):], latest)
}

func (c *calls) find(wanted func(begunCall) bool) *begunCall {
	for i, call := range slices.Backward(c.recent) {
		if wanted(call) {
			return &c.recent[i]
		}
	}
	return nil
}

func (c *calls) withID(id string) *begunCall {
	return c.find(func(call begunCall) bool { return call.id == id })
}

// running returns the call that started a process, or nil.
func (c *calls) running(process int64) *begunCall {
	if process == 0 {
		return nil
	}
	return c.find(func(call begunCall) bool { return call.process == process })
}

func (r *reader) beginCall(p *payload) {
	call, polls := newCall(p, r.directory)
	if origin := r.calls.running(polls); origin != nil {
		call.Repeats = []string{origin.id}
	}

	if p.Name == scriptTool {
		r.calls.scripts = remember(r.calls.scripts, call.CallID)
	}
	r.calls.recent = remember(r.calls.recent, begunCall{id: call.CallID, polls: polls})
	r.add(call)
}

// readOutput leaves a command that is still running open, so that its span and its output reach to its real end.
func (r *reader) readOutput(p *payload) {
	known := r.calls.withID(p.CallID)
	if known == nil {
		// The call's own line is damaged. Without it nothing says which file the output shows, so that is left out.
		r.add(transcript.Event{Kind: transcript.Tool, CallID: p.CallID, EndTime: max(r.time, 1)})
		return
	}

	result := parseResult(string(p.Output))
	if known.polls != 0 {
		if origin := r.calls.running(known.polls); origin != nil {
			r.addResult(origin.id, result)
		}

		// The verdict belongs to the command, and is not counted twice.
		result.process = 0
		result.exitCode = 0
	}

	known.process = result.process
	r.addResult(p.CallID, result)
}

func (r *reader) addResult(id string, result result) {
	call := r.queue.Call(id)
	if call == nil {
		return // an item has ended it
	}

	call.Output += result.output
	if result.process == 0 {
		toolcall.End(call, r.time)
		call.ExitCode = result.exitCode
		call.Failed = result.exitCode != 0 || result.refused
		call.Refused = result.refused && call.Tool != scriptTool && !strings.HasPrefix(result.output, "aborted")
	}

	// A script that has ended before any of its commands did waits for their items.
	if call.Tool == scriptTool && call.Command != "" {
		call.ExitUnknown = true
		r.queue.StartJob(id, call)
	}
}

func (r *reader) readCompletedItem(p *payload) {
	if !p.Item.isRead() {
		return
	}

	ended := cmp.Or(p.CompletedAt, r.time)
	if call := r.queue.Call(p.Item.ID); call != nil {
		p.Item.complete(call, ended)
		return
	}
	if r.calls.withID(p.Item.ID) != nil {
		return // its output has ended it
	}

	// No call of the model's ran it: a script did, or the user.
	call := transcript.Event{
		Kind: transcript.Tool, Tool: p.Item.tool(), CallID: p.Item.ID, Time: p.StartedAt, Directory: r.directory,
	}
	p.Item.complete(&call, ended)

	isTyped := call.Tool == toolcall.Typed
	r.calls.userCommandSeen = isTyped
	if script := r.scriptAt(cmp.Or(p.StartedAt, r.time)); script != nil && !isTyped {
		r.handOver(script, call)
	}
	r.add(call)
}

// handOver lets a command stand for the script that ran it. Otherwise both would claim a check or a commit.
func (r *reader) handOver(script *transcript.Event, command transcript.Event) {
	script.Input = cmp.Or(script.Input, quote(script.Command))
	script.Command = ""
	script.ExitUnknown = false
	script.Reads = append(script.Reads, command.Reads...)
	script.Repeats = append(script.Repeats, command.CallID)
	r.queue.EndJob(script.CallID)
}

// scriptAt returns the held script that was running at a time, or nil.
func (r *reader) scriptAt(time int64) *transcript.Event {
	for _, id := range slices.Backward(r.calls.scripts) {
		script := cmp.Or(r.queue.Call(id), r.queue.Job(id))
		if script != nil && script.Time <= time {
			return script
		}
	}
	return nil
}

// addUserCommand reads the record that tells the model of a "!" command. It is written when the command ends.
func (r *reader) addUserCommand(record string) {
	if r.calls.userCommandSeen {
		r.calls.userCommandSeen = false
		return
	}

	_, record, _ = strings.Cut(record, "<command>\n")
	command, record, _ := strings.Cut(record, "\n</command>\n<result>\n")
	result := parseResult(strings.TrimSuffix(record, "\n</result>\n</user_shell_command>"))

	r.add(transcript.Event{
		Kind:      transcript.Tool,
		Tool:      toolcall.Typed,
		Time:      r.time - result.duration.Milliseconds(),
		EndTime:   max(r.time, 1),
		Command:   command,
		Directory: r.directory,
		Output:    result.output,
		Failed:    result.exitCode != 0,
		ExitCode:  result.exitCode,
	})
}
