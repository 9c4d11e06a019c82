package genai

import (
	"fmt"
	"testing"

	"provenance/agent/internal/agenttest"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

func eventsOf(play func(*Reader)) (events []transcript.Event) {
	var queue toolcall.Queue
	r := NewReader(&queue)
	r.Directory = "/shop"
	play(r)

	queue.Drain(func(event transcript.Event, _ error) bool {
		events = append(events, event)
		return true
	})
	return events
}

func output(text string) (result Result) {
	result.Body.Output = text
	return result
}

func failure(text string) (result Result) {
	result.Body.Error = text
	return result
}

func (r *Reader) call(id, tool, arguments string, result Result) {
	r.StartCall(Call{ID: id, Tool: tool, Arguments: jsonl.Raw(arguments)})
	result.CallID = id
	r.EndCall(result)
}

func TestHowACommandEnded(t *testing.T) {
	long := func(output, code, signal string) string {
		return fmt.Sprintf("Command: make\nDirectory: (root)\nOutput: %s\nError: (none)\nExit Code: %s\nSignal: %s\n"+
			"Process Group PGID: (none)\n\nSome advice.", output, code, signal)
	}
	short := func(lines string) Result {
		return output("<untrusted_context>\nOutput: " + lines + "\nProcess Group PGID: 5\n</untrusted_context>")
	}
	printsLabel := short("out\nExit Code: 7")
	printsLabel.Shown = "out\nExit Code: 7"
	blocked := failure("Blocked: standalone sleep 3.")
	blocked.NeverRan = true

	for _, test := range []struct {
		result Result
		want   string
	}{
		{output(long("(empty)", "0", "(none)")), ``},
		{output(long("out\nExit Code: 7", "0", "(none)")), `-> "out\nExit Code: 7"`},
		{failure(long("denied by policy", "3", "(none)")), `-> "denied by policy" failed 3`},
		{failure(long("(empty)", "(none)", "9")), `failed`},
		{short("ok"), `-> "ok"`},
		{short("no\nExit Code: 2\nBackground PIDs: 7, 8"), `-> "no" failed 2`},
		{short("(empty)\nSignal: 9"), `failed`},
		{printsLabel, `-> "out\nExit Code: 7"`},
		{output("Command was automatically cancelled."), `-> "Command was automatically cancelled." failed`},
		{failure("Timed out:\ndenied by policy"), `-> "Timed out:\ndenied by policy" failed`},
		{failure("Reason: User denied execution."), `-> "Reason: User denied execution." failed refused`},
		{blocked, `-> "Blocked: standalone sleep 3." failed refused`},
		{output("A summary by a model."), `-> "A summary by a model." exit unknown`},
	} {
		events := eventsOf(func(r *Reader) {
			r.call("a", "run_shell_command", `{"command":"make","dir_path":"web"}`, test.result)
		})
		agenttest.WantOutline(t, events, "1 tool run_shell_command $ make in /shop/web "+test.want)
	}
}

func TestFileTools(t *testing.T) {
	agenttest.WantOutline(t, eventsOf(func(r *Reader) {
		r.call("a", "replace", `{"file_path":"a","old_string":"1","new_string":"2","allow_multiple":true}`, Result{})
		r.call("b", "edit", `{"file_path":"b","old_string":"","new_string":"new"}`, failure("It exists."))
		r.call("c", "read_file", `{"absolute_path":"/shop/c"}`, output("text"))
		r.call("d", "read_many_files", `{"include":[".env","d"]}`, output("texts"))
		r.call("e", "write_file", `{"file_path":7}`, Result{})
	}), `
		1 tool replace edits [{"a" "1" "2" all}]
		2 tool edit edits [{"b" "" "new" write}] -> "It exists." failed
		3 tool read_file reads [/shop/c] -> "text"
		4 tool read_many_files reads [.env d] -> "texts"
		5 tool write_file {"file_path":7} unknown`)
}

func TestAJobHasTheOutcomeThatArrivesLater(t *testing.T) {
	events := eventsOf(func(r *Reader) {
		r.call("a", "run_shell_command", `{"command":"make"}`, output("Background shell started.\nid: bg_1\npid: 3"))
		r.call("b", "run_shell_command", `{"command":"test"}`, output("Command moved to background (PID: 7)."))
		r.call("c", "run_shell_command", `{"command":"serve"}`, output("Command is running in background. PID: 8."))
		r.BeginResponse()

		r.AddNote(`<task-notification><task-id>bg_1</task-id><exit-code>0</exit-code>` +
			`<output-tail truncated="false">1 &lt; 2</output-tail></task-notification>`)
		r.call("d", "list_background_processes", `{}`, output("- [PID 7] EXITED: `test` (Exit Code: 4)"))
		r.call("e", "read_background_output", `{"pid":7}`, output("Full Log Output:\nlate"))
	})

	agenttest.WantOutline(t, events[:3], `
		1 tool run_shell_command $ make in /shop -> "1 < 2"
		2 tool run_shell_command $ test in /shop -> "late" failed 4
		3 tool run_shell_command $ serve in /shop -> "Command is running in background. PID: 8." running`)
	if repeats := fmt.Sprint(events[3].Repeats, events[5].Repeats); repeats != "[a] [b]" {
		t.Errorf("the notice and the fetch repeat %s", repeats)
	}
}

func TestOnlyWhatWasTypedIsAPrompt(t *testing.T) {
	attached := Parts{{Text: "Fix @.env"}, {Text: "\n" + attachmentsLine}, {Text: "KEY=1"}}

	agenttest.WantOutline(t, eventsOf(func(r *Reader) {
		r.AddUserMessage("<session_context>Linux</session_context>")
		r.AddUserMessage("<system-reminder>Plan.</system-reminder>\nRound it.<hook_context>Be kind.</hook_context>")
		r.AddUserMessage(Text(attached))
		r.AddUserMessage("Notes.\n<state_snapshot>Taxes.</state_snapshot>")
		r.AddUserMessage(typedOpening + "echo \\`id\\`" + typedMiddle + "Command exited with code 2.\nno\n```")
	}), `
		1 prompt "Round it."
		2 prompt "Fix @.env"
		3 note "Compacted: Notes.\n<state_snapshot>Taxes.</state_snapshot>"
		4 tool ! $ echo `+"`id`"+` in /shop -> "Command exited with code 2.\nno" failed 2`)
}
