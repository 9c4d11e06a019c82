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
	// scripts are the latest calls that run a program.
	scripts []*scriptRun
	// userCommandSeen says that the coming record of a "!" command repeats an item.
	userCommandSeen bool
}

type begunCall struct {
	id string
	// process numbers a command that outlived its call.
	process int64
	// polls is the process that this call asks about.
	polls int64
	// script is the one that this call started, or waits for.
	script *scriptRun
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
	call, polls := newCall(p, r.workplace)
	if origin := r.calls.running(polls); origin != nil {
		call.Repeats = []string{origin.id}
	}

	begun := begunCall{id: call.CallID, polls: polls}
	switch added := r.add(call); p.Name {
	case scriptTool:
		begun.script = r.beginScript(added)
	case waitTool:
		begun.script = r.calls.scriptWaitedFor(p.Arguments)
	}
	r.calls.recent = remember(r.calls.recent, begun)
}

// readOutput leaves a command that is still running open, so that its span and its output reach to its real end.
func (r *reader) readOutput(p *payload) {
	known := r.calls.withID(p.CallID)
	if known == nil {
		// The call's own line is damaged. Without it nothing says which file the output shows, so that is left out.
		r.add(transcript.Event{Kind: transcript.Tool, CallID: p.CallID, EndTime: max(r.time, 1)})
		return
	}

	result := parseResult(joinTexts(textsOf(p.Output)))
	if known.polls != 0 {
		if origin := r.calls.running(known.polls); origin != nil {
			r.addResult(origin.id, result)
		}

		// The verdict belongs to the command, and is not counted twice.
		result.process = 0
		result.exitCode = 0
	}

	known.process = result.process
	call := r.queue.Call(p.CallID)
	r.addResult(p.CallID, result)

	if known.script != nil && call != nil {
		r.readScriptOutput(known.script, call, textsOf(p.Output))
	}
}

func (r *reader) addResult(id string, result result) {
	call := r.queue.Call(id)
	if call == nil {
		return // an item has ended it
	}

	call.Output += result.output
	if result.process == 0 {
		result.end(call, r.time)
	}
}

// readItem takes the times at which the item began and ended, where they are known.
func (r *reader) readItem(done *item, started, ended int64) {
	ended = cmp.Or(ended, r.time)
	if call := r.queue.Call(done.ID); call != nil {
		done.complete(call, ended)
		return
	}
	if r.calls.withID(done.ID) != nil {
		return // its output has ended it
	}

	// No call of the model's ran it: a script did, or the user.
	call := transcript.Event{
		Kind: transcript.Tool, Tool: done.tool(), CallID: done.ID, Time: started, Directory: r.directory,
	}
	done.complete(&call, ended)
	if call.Command != "" {
		call.Shell = toolcall.ShellOf(r.shell)
	}

	isTyped := call.Tool == toolcall.Typed
	r.calls.userCommandSeen = isTyped
	if run := r.scriptAt(cmp.Or(started, r.time)); run != nil && !isTyped {
		r.readItemOfScript(run, call)
	}
	r.add(call)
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
		Shell:     toolcall.ShellOf(r.shell),
		Output:    result.output,
		Failed:    result.exitCode != 0,
		ExitCode:  result.exitCode,
	})
}
