package omp

import (
	"fmt"
	"testing"

	"provenance/agent/internal/agenttest"
)

func calls(id, tool, arguments string) string {
	const row = `{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":%q,"name":%q,"arguments":%s}]}}`
	return fmt.Sprintf(row+"\n", id, tool, arguments)
}

func answers(id, text, details string) string {
	const row = `{"type":"message","message":{"role":"toolResult","toolCallId":%q,"content":%q,"details":%s}}`
	return fmt.Sprintf(row+"\n", id, text, details)
}

func TestOnlyWhatAPersonTypedIsAPrompt(t *testing.T) {
	agenttest.WantOutline(t, eventsOf(t, header(rootID)+
		`{"type":"custom_message","customType":"skill-prompt","attribution":"user","content":"Body.","details":{"name":"ship","args":"the cart"}}
		{"type":"custom_message","customType":"skill-prompt","attribution":"agent","content":"Body.","details":{"name":"style"}}
		{"type":"message","message":{"role":"user","content":"<skill name=\"ship\" location=\"/s\">\nBody.\n</skill>\n\nthe tax"}}
		{"type":"message","message":{"role":"user","content":"<file name=\"/a\">\nA\n</file>\nExplain it."}}
		{"type":"message","message":{"role":"user","attribution":"agent","content":"Go on."}}
		{"type":"message","message":{"role":"user","content":"<system-notice>Done.</system-notice>"}}
		{"type":"message","message":{"role":"user","content":"<div>Centre this</div>"}}{"type":"label"}
		{"type":"message","message":{"role":"user","content":"Last."}}`), `
		2 prompt "/skill:ship the cart"
		4 prompt "/skill:ship the tax"
		5 prompt "Explain it."
		6 note "Go on."
		7 note "<system-notice>Done.</system-notice>"
		8 prompt "<div>Centre this</div>"
		9 prompt "Last."`)
}

func TestAJobHasTheOutcomeThatArrivesLater(t *testing.T) {
	started := func(id, command string) string {
		return calls(id, "bash", `{"command":"`+command+`"}`) + answers(id, "Backgrounded", `{"async":{"state":"running","jobId":"bg_`+id+`"}}`)
	}
	events := eventsOf(t, header(rootID)+started("1", "make test")+started("2", "make lint")+started("3", "make e2e")+started("4", "make dev")+
		`{"type":"custom_message","customType":"async-result","details":{"jobs":[{"jobId":"bg_1"},{"jobId":"bg_2"}]},`+
		`"content":"<system-notice>\n── Job bg_1 (make test) ──\nno\nCommand exited with code 2\n── Job bg_2 (make lint) ──\nfine\n</system-notice>"}`+"\n"+
		calls("5", "hub", `{}`)+answers("5", "", `{"jobs":[{"id":"bg_3","status":"cancelled"},{"id":"bg_4","status":"running"}]}`))

	events[4].Text = ""
	agenttest.WantOutline(t, events, `
		2 tool bash $ make test in /src/shop -> "no\nCommand exited with code 2" failed 2
		4 tool bash $ make lint in /src/shop -> "fine"
		6 tool bash $ make e2e in /src/shop exit unknown
		8 tool bash $ make dev in /src/shop running
		10 note repeats [1 2]
		11 tool hub {} repeats [3 4]`)
}

func TestAnASTEditCountsOnceItIsApplied(t *testing.T) {
	proposes := calls("1", "write", `{"path":"xd://ast_edit"}`) + answers("1", "# a.go#1A2B\n-4:f(1)\n+4:f(2)\n# b.go#3C4D\n-7:f(3)\n+7:f(4)",
		`{"xdev":{"inner":{"cwd":"/s","fileReplacements":[{"path":"b.go","count":1},{"path":"a.go","count":1}]}}}`)

	for action, want := range map[string]string{
		"apply":   `4 tool write {"path":"xd://resolve"} edits [{"/s/b.go" "f(3)" "f(4)" at 7} {"/s/a.go" "f(1)" "f(2)" at 4}]`,
		"discard": `4 tool write {"path":"xd://resolve"}`,
	} {
		events := eventsOf(t, header(rootID)+proposes+calls("2", "write", `{"path":"xd://resolve"}`)+
			answers("2", "", `{"xdev":{"inner":{"action":"`+action+`","sourceToolName":"ast_edit"}}}`))
		if len(events[0].Edits) > 0 {
			t.Errorf("the proposal has edits: %+v", events[0])
		}
		agenttest.WantOutline(t, events[1:], want)
	}
}
