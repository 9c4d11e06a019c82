package claudecode

import (
	"fmt"
	"strings"
	"testing"

	"provenance/agent/internal/agenttest"
	"provenance/transcript"
)

func TestATeammateHasItsTaskAndItsLead(t *testing.T) {
	const mate, earlier = "11111111-3927-43e9-8dd6-281f66e3ecba", "22222222-3927-43e9-8dd6-281f66e3ecba"
	says := func(time int, fields, text string) string {
		return fmt.Sprintf(`{"type":"user","timestamp":%d,"cwd":"/shop",%s"message":{"content":%q}}`+"\n", time, fields, text)
	}
	fromLead := func(time int, text string) string {
		return says(time, `"teamName":"prices","agentName":"writer",`, `<teammate-message teammate_id="team-lead">`+text+`</teammate-message>`)
	}

	agent := storeWith(t, map[string]string{
		earlier + ".jsonl": says(1000, `"teamName":"prices",`, "An older team of that name."),
		// This lead is long, so its team is found from the other side.
		root + ".jsonl": says(2000, "", "Have a team price the shelf.") + strings.Repeat(" ", 5<<20) + "\n" + says(3000, `"teamName":"prices",`, "Go on."),
		mate + ".jsonl": fromLead(4000, "Write the table.") + fromLead(5000, `{"type":"shutdown_request"}`),
		mate + "/subagents/agent-a0123456789abcdef.jsonl": says(4500, "", "Look it up."),
	})
	sessions := agenttest.ReadAll(t, agent)

	got := sessions[mate]
	if got.ParentID != root || got.RootID != root || got.Name != "writer" || got.Title != "Write the table." {
		t.Errorf("the teammate is %+v", got.Session)
	}
	if kinds := fmt.Sprint(got.Events[0].Kind, " ", got.Events[1].Kind); kinds != "prompt note" {
		t.Errorf("its messages are %s", kinds)
	}
	if helper := sessions["a0123456789abcdef"]; helper.ParentID != mate || helper.RootID != root {
		t.Errorf("its subagent is %+v", helper.Session)
	}

	for id, want := range map[string]int{root: 3, earlier: 1} {
		if tree, err := agent.Tree(t.Context(), id, ""); err != nil || len(tree) != want {
			t.Errorf("the tree of %s is %v, %v", id, tree, err)
		}
	}
}

func TestRepeatedRowsAndTotalsCountOnce(t *testing.T) {
	answer := func(id string, input int) string {
		const row = `{"type":"assistant","uuid":%q,@,"message":{"id":%[1]q,"model":"big","content":"Done.","usage":{"input_tokens":%d}}}` + "\n"
		return fmt.Sprintf(row, id, input)
	}
	session := agenttest.ReadAll(t, storeWith(t, map[string]string{
		root + ".jsonl": answer("1", 100) + answer("2", 20) + answer("1", 100) +
			`{"type":"cost-state","totalCostUSD":2,"modelUsage":{"big[1m]":{"inputTokens":125},"small":{"inputTokens":7}}}`,
		root + "/subagents/agent-a0123456789abcdef.jsonl": answer("3", 5),
	}))[root]

	side := session.Events[len(session.Events)-1]
	if got := agenttest.Usage(session.Events); got != (transcript.Usage{Input: 127, Cost: 2}) || side.Model != "small" || side.Usage.Input != 7 {
		t.Errorf("got %+v from %+v", got, session.Events)
	}
}

func TestErrorsNotebooksAndUnknownWork(t *testing.T) {
	calls := func(id, name, input string) string {
		return fmt.Sprintf(`{"type":"assistant",@,"message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`+"\n", id, name, input)
	}
	fails := func(id, text string) string {
		return fmt.Sprintf(`{"type":"user",@,"message":{"content":[{"type":"tool_result","tool_use_id":%q,"is_error":true,"content":%q}]}}`+"\n", id, text)
	}

	session := agenttest.ReadAll(t, storeWith(t, map[string]string{root + ".jsonl": "" +
		`{"type":"user",@,"message":{"content":"<system_instruction>You run in a box.</system_instruction>\n\nPrice it."}}` + "\n" +
		calls("a", "PowerShell", `{"command":"dir"}`) + fails("a", "<tool_use_error>Sibling tool call errored") +
		calls("b", "Edit", `{"file_path":"a","old_string":"1","new_string":"2"}`) + fails("b", "<tool_use_error>Not found") +
		calls("c", "NotebookEdit", `{"notebook_path":"n","new_source":"x\ny"}`) +
		calls("d", "mcp__files__write_file", `{"path":"a","content":"1"}`) +
		calls("e", "mcp__github__create_comment", `{"path":"a","body":"1"}`),
	}))[root]

	agenttest.WantOutline(t, session.Events, `
		1 prompt "Price it."
		2 tool PowerShell (powershell) $ dir in /shop -> "<tool_use_error>Sibling tool call errored" failed unstarted
		4 tool Edit edits [{"a" "1" "2"}] -> "<tool_use_error>Not found" failed
		6 tool NotebookEdit edits [{"n" "" "    \"x\\n\",\n    \"y\"\n"} {"n" "" "   \"source\": \"x\\ny\"\n"}] running
		7 tool mcp__files__write_file {"path":"a","content":"1"} unknown running
		8 tool mcp__github__create_comment {"path":"a","body":"1"} running`)
}
