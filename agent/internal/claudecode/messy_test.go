package claudecode

import (
	"fmt"
	"strings"
	"testing"

	"provenance/agent/internal/agenttest"
)

func says(text string) string {
	return fmt.Sprintf(`{"type":"user",@,"message":{"content":%q}}`+"\n", text)
}

func queues(operation, text string) string {
	return fmt.Sprintf(`{"type":"queue-operation",@,"operation":%q,"content":%q}`+"\n", operation, text)
}

func calls(id, tool, input, result string, failed bool) string {
	return fmt.Sprintf(`{"type":"assistant",@,"message":{"content":[{"type":"tool_use","id":%[1]q,"name":%[2]q,"input":%[3]s}]}}
		{"type":"user",@,"message":{"content":[{"type":"tool_result","tool_use_id":%[1]q,"content":%[4]q,"is_error":%[5]t}]}}
		`, id, tool, input, result, failed)
}

func sessionOf(t *testing.T, rows ...string) agenttest.Session {
	return agenttest.ReadAll(t, storeWith(t, map[string]string{root + ".jsonl": strings.Join(rows, "")}))[root]
}

func TestPromptsTypedDuringATurn(t *testing.T) {
	const attached = `{"type":"attachment",@,"attachment":{"type":"queued_command","prompt":"Twice."}}` + "\n"
	agenttest.WantOutline(t, sessionOf(t,
		says("Add a cart."),
		queues("enqueue", "Slipped in."), queues("enqueue", "/model"), queues("remove", ""), queues("remove", ""),
		queues("enqueue", "Taken back."), queues("popAll", "Taken back."), queues("remove", ""),
		queues("enqueue", "Next turn."), queues("dequeue", ""), says("Next turn."),
		queues("enqueue", "Twice."), queues("remove", ""), attached,
		queues("enqueue", "Twice."), attached, queues("remove", ""),
		calls("a", "Bash", `{"command":"make"}`, "The user doesn't want to proceed. To tell you how to proceed, the user said:\nUse just.", true),
		calls("b", "Bash", `{"command":"cat a"}`, "the user said:\nnothing", false),
	).Events, `
		1 prompt "Add a cart."
		4 prompt "Slipped in."
		11 prompt "Next turn."
		13 prompt "Twice."
		16 prompt "Twice."
		18 tool Bash $ make in /shop -> "The user doesn't want to proceed. To tell you how to proceed, the user said:\nUse just." failed refused
		19 prompt "Use just."
		20 tool Bash $ cat a in /shop -> "the user said:\nnothing"`)
}

func TestWhatIsInjectedIsNoPrompt(t *testing.T) {
	for _, row := range []string{
		`{"type":"user",@,"origin":{"kind":"peer"},"message":{"content":"Use 19."}}`,
		`{"type":"attachment",@,"attachment":{"type":"queued_command","isMeta":true,"prompt":"Use 19."}}`,
		`{"type":"attachment",@,"attachment":{"type":"queued_command","origin":{"kind":"cron"},"prompt":"Use 19."}}`,
		says(`<teammate-message teammate_id="scout">Use 19.</teammate-message> Reply soon.`),
		says(`<some-future-tag>Use 19.</some-future-tag>`),
		says("Stop hook feedback:\nUse 19."),
		queues("enqueue", "<agent-notification>Use 19.</agent-notification>") + queues("remove", ""),
	} {
		events := sessionOf(t, says("Add a cart."), row).Events
		if len(events) != 2 || events[1].Asks() {
			t.Errorf("%s gives\n%s", row, agenttest.Outline(events))
		}
	}
}

func TestAJobHasTheOutcomeThatArrivesLater(t *testing.T) {
	started := func(id, command, announcement string) string {
		return calls(id, "Bash", `{"command":"`+command+`"}`, announcement+"ID: job"+id+". Output is in a file.", false)
	}
	ended := func(id, status, summary string) string {
		return queues("enqueue", fmt.Sprintf("<task-notification><task-id>job%s</task-id><status>%s</status><summary>%s</summary>", id, status, summary))
	}

	agenttest.WantOutline(t, sessionOf(t,
		started("a", "make test", "Command running in background with "),
		started("b", "make lint", "Command did not complete within its 120s timeout and was moved to the background ("),
		started("c", "make e2e", "Command was manually backgrounded by user with "),
		started("d", "make dev", "Command running in background with "),
		started("e", "make vet", "Command running in background with "),
		ended("a", "failed", `Background command "exit code 0" failed with exit code 2`),
		ended("b", "completed", `Background command "lint" completed (exit code 0)`),
		ended("c", "killed", `Background command "e2e" was stopped`),
		calls("f", "Read", `{"file_path":"/tasks/joba.output"}`, "     1→FAIL", false),
		calls("g", "TaskOutput", `{"task_id":"jobe"}`, "<status>completed</status><exit_code>0</exit_code><output>ok</output>", false),
	).Events, `
		1 tool Bash $ make test in /shop -> "FAIL" failed 2
		3 tool Bash $ make lint in /shop
		5 tool Bash $ make e2e in /shop exit unknown
		7 tool Bash $ make dev in /shop running
		9 tool Bash $ make vet in /shop -> "ok"
		14 tool Read reads [/tasks/joba.output] -> "     1→FAIL" repeats [a]
		16 tool TaskOutput {"task_id":"jobe"} -> "<status>completed</status><exit_code>0</exit_code><output>ok</output>" repeats [e]`)
}

func TestTwoRowsOnOneLineAreBothRead(t *testing.T) {
	agenttest.WantOutline(t, sessionOf(t,
		strings.TrimSpace(says("One."))+`{"type":"summary"}`+"\n", says("Two."),
		strings.TrimSpace(says("Three."))+says("Four."),
	).Events, `
		1 prompt "One."
		2 prompt "Two."
		3 prompt "Three."
		4 prompt "Four."`)
}

func TestABackgroundedCopyOwnsOnlyItsNewRows(t *testing.T) {
	const copyID = "c7c1e6ff-74ed-4fcf-b120-fedfff6b5c90"
	row := func(id, fields string) string {
		return `{"type":"user","uuid":"` + id + `",@,` + fields + `"message":{"content":"Row ` + id + `."}}` + "\n"
	}
	inCopy := `"sessionKind":"bg","sessionId":"` + copyID + `",`

	sessions := agenttest.ReadAll(t, storeWith(t, map[string]string{
		root + ".jsonl":   row("a", "") + row("c", ""),
		copyID + ".jsonl": row("a", inCopy) + row("b", inCopy),
	}))
	agenttest.WantOutline(t, sessions[copyID].Events, "1 prompt \"Row a.\" copied\n2 prompt \"Row b.\"")
	agenttest.WantOutline(t, sessions[root].Events, "1 prompt \"Row a.\"\n2 prompt \"Row c.\"")
}

func TestATitleIsTheFirstRealRequest(t *testing.T) {
	session := sessionOf(t,
		says("<command-message>review</command-message><command-name>/review</command-name>"),
		calls("a", "Bash", `{"command":"ls"}`, "", false),
		says("Implement the following plan:\n\n# Plan: Count in cents"))
	if session.Title != "Count in cents" {
		t.Errorf("got the title %q", session.Title)
	}
}
