package qwen

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"provenance/agent/internal/agenttest"
	"provenance/internal/testenv"
	"provenance/transcript"
)

const root = "3f0c2a54-7b1e-4d6a-9c55-0a1b2c3d4e5f"

func line(fields, parts string) string {
	return fmt.Sprintf(`{"timestamp":"2026-12-25T16:00:00Z","cwd":"/shop",%s,"message":{"parts":[%s]}}`+"\n", fields, parts)
}

var rows = strings.Join([]string{
	line(`"type":"user","systemPayload":{"displayText":"/review tax"}`, `{"text":"You are a reviewer."}`),
	line(`"type":"assistant","usageMetadata":{"promptTokenCount":100,"cachedContentTokenCount":60,"totalTokenCount":109}`,
		`{"text":"Hm.","thought":true},{"text":"On it."},{"functionCall":{"id":"a","name":"glob","args":{}}}`),
	line(`"type":"user","subtype":"mid_turn_user_message","provenance":"real_user"`, `{"text":"Be quick."}`),
	line(`"type":"user","subtype":"cron","provenance":"system"`, `{"text":"Check the build."}`),
	line(`"type":"system","subtype":"custom_title","systemPayload":{"customTitle":"Tax review"}`, ``),
}, "")

func TestAnArchivedRoot(t *testing.T) {
	testenv.WriteFile(t, filepath.Join(testenv.Isolate(t), ".qwen/projects/-shop/chats/archive", root+".jsonl"), rows)
	session := agenttest.ReadAll(t, New(nil))[root]

	agenttest.WantOutline(t, session.Events, `
		1 prompt "/review tax"
		2 reply "On it." thinking "Hm."
		3 tool glob {} running
		4 prompt "Be quick."
		5 note "Check the build."`)

	want := transcript.Usage{Input: 40, CacheRead: 60, Output: 9}
	if got := agenttest.Usage(session.Events); got != want || session.Title != "Tax review" {
		t.Errorf("got %+v and the title %q, want %+v", got, session.Title, want)
	}
	if tree, err := New(nil).Tree(t.Context(), root, ""); err != nil || len(tree) != 1 {
		t.Errorf("the tree is %v, %v", tree, err)
	}
}

func TestAScriptsCallsAreSteps(t *testing.T) {
	told := func(event string) string {
		return line(`"type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{`+event+`}}`, ``)
	}
	runs := func(id string) string {
		return line(`"type":"assistant"`, `{"functionCall":{"id":"`+id+`","name":"exec","args":{"source":"run()"}}}`)
	}
	nested := func(id, status string) string {
		return told(`"parent_call_id":"` + id + `","call_id":"` + id + `:1","function_name":"run_shell_command",` +
			`"function_args":{"command":"make"},` + status)
	}
	ends := func(id, output string) string {
		return line(`"type":"tool_result"`, fmt.Sprintf(`{"functionResponse":{"id":%q,"name":"exec","response":{"output":%q}}}`, id, output))
	}
	const report = "Directory: (root)\nOutput: built\nError: (none)\nExit Code: %d\nSignal: (none)\nProcess Group PGID: 1"

	// The store is where the user's setting puts it. The root has the telemetry of its subagent too.
	home := testenv.Isolate(t)
	testenv.WriteFile(t, filepath.Join(home, ".qwen/settings.json"), `{"advanced": {"runtimeOutputDir": "~/data"}}`)
	testenv.WriteFile(t, filepath.Join(home, "data/projects/-shop/chats", root+".jsonl"),
		runs("a")+nested("a", `"status":"success"`)+ends("a", fmt.Sprintf(report, 0))+
			nested("b", fmt.Sprintf(`"status":"error","error":%q`, fmt.Sprintf(report, 2)))+
			told(`"event.name":"qwen-code.api_response","prompt_id":"side-query:title","model":"small","input_token_count":9`))
	testenv.WriteFile(t, filepath.Join(home, "data/projects/-shop/subagents", root, "agent-0123456789abcdef.jsonl"), runs("b")+ends("b", ""))

	sessions := agenttest.ReadAll(t, New(nil))
	sessions[root].Events[0].Output = ""
	agenttest.WantOutline(t, sessions[root].Events, `
		1 tool exec "run()" repeats [a:1]
		2 tool run_shell_command $ make in /shop -> "built"
		5 note "Tokens for a side call."`)
	agenttest.WantOutline(t, sessions["0123456789abcdef"].Events, `
		1 tool exec "run()" repeats [b:1]
		2 tool run_shell_command $ make in /shop -> "built" failed 2`)
}

func FuzzTranscript(f *testing.F) {
	f.Add(rows)

	path := filepath.Join(f.TempDir(), root+".jsonl")
	f.Fuzz(func(t *testing.T, content string) {
		testenv.WriteFile(t, path, content)
		_, _ = agenttest.Read(t, New(nil), path) // Read checks what must hold even for an error
	})
}
