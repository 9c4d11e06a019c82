package copilot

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

func line(rowType, data string) string {
	return fmt.Sprintf(`{"type":%q,"data":%s,"timestamp":"2026-12-25T16:00:00Z"}`+"\n", rowType, data)
}

var start = line("session.start", `{"context":{"cwd":"/shop"}}`)

func ends(id, output string) string {
	return line("tool.execution_complete", fmt.Sprintf(`{"toolCallId":%q,"success":true,"result":{"content":%q}}`, id, output))
}

func starts(id, tool, arguments string) string {
	return line("tool.execution_start", fmt.Sprintf(`{"toolCallId":%q,"toolName":%q,"arguments":%s}`, id, tool, arguments))
}

func sessionOf(t *testing.T, workspace string, rows ...string) agenttest.Session {
	dir := filepath.Join(testenv.Isolate(t), ".copilot", "session-state", root)
	testenv.WriteFile(t, filepath.Join(dir, logName), start+strings.Join(rows, ""))
	testenv.WriteFile(t, filepath.Join(dir, workspaceName), workspace)
	return agenttest.ReadAll(t, New(nil))[root]
}

var work = []string{
	starts("a", "create", `{"path":"/shop/a","file_text":"1\n"}`), ends("a", "Created"),
	starts("b", "str_replace_editor", `{"command":"str_replace","path":"/shop/a","old_str":"1","new_str":"2"}`),
	line("tool.execution_complete", `{"toolCallId":"b","success":false,"error":{"message":"No match found"}}`),
	starts("c", "apply_patch", `"*** Begin Patch\n*** Delete File: b\n*** End Patch"`), ends("c", "Deleted"),
	line("session.context_changed", `{"cwd":"/shop/web"}`),
	starts("d", "bash", `{"command":"make"}`), ends("d", "broken\n<exited with exit code 2>"),
	starts("e", "bash", `{"command":"rm a"}`),
	line("tool.execution_complete", `{"toolCallId":"e","error":{"code":"rejected","message":"No. User feedback: Keep it."}}`),
	line("tool.user_requested", `{"toolCallId":"f","toolName":"local_shell","arguments":{"command":"ls"}}`), ends("f", "a"),
}

func TestCalls(t *testing.T) {
	agenttest.WantOutline(t, sessionOf(t, "", work...).Events, `
		2 tool create edits [{"/shop/a" "" "1\n" write}] -> "Created"
		4 tool str_replace_editor edits [{"/shop/a" "1" "2"}] -> "No match found" failed
		6 tool apply_patch edits [{"b" "" "" delete}] -> "Deleted"
		9 tool bash $ make in /shop/web -> "broken" failed 2
		11 tool bash $ rm a in /shop/web -> "No. User feedback: Keep it." failed refused
		12 prompt "Keep it."
		13 tool ! $ ls in /shop/web -> "a" exit unknown`)
}

func TestASlowCommandHasTheOutcomeThatArrivesLater(t *testing.T) {
	agenttest.WantOutline(t, sessionOf(t, "",
		starts("a", "bash", `{"command":"make"}`), ends("a", "early\n<command with shellId: 1 is still running after 30 seconds.>"),
		starts("b", "bash", `{"command":"serve"}`), ends("b", "<command started in background with shellId: web>"),
		line("system.notification", `{"content":"Over.","kind":{"shellId":"1","exitCode":5}}`),
		starts("c", "read_bash", `{"shellId":"1"}`), ends("c", "early\nlate\n<shellId: 1 completed with exit code 5>"),
	).Events, `
		2 tool bash $ make in /shop -> "early\nlate" failed 5
		4 tool bash $ serve in /shop running
		6 note "Over." repeats [a]
		7 tool read_bash {"shellId":"1"} -> "early\nlate\n<shellId: 1 completed with exit code 5>" repeats [a]`)
}

func TestWhatIsInjectedIsNoPromptAndNoTitle(t *testing.T) {
	session := sessionOf(t, "name: yes\n",
		line("user.message", `{"content":"Use 19.","source":"skill-tax"}`),
		line("user.message", `{"content":"Use 20.","source":"agent-7"}`),
		line("user.message", `{"content":"Go on.","isAutopilotContinuation":true}`),
		line("user.message", `{"content":"yes"}`),
		line("user.message", `{"content":"Round the tax.","transformedContent":"<x/>Round the tax.","delivery":"steering"}`),
	)

	agenttest.WantOutline(t, session.Events, `
		2 note "Use 19."
		3 note "Use 20."
		4 note "Go on."
		5 prompt "yes"
		6 prompt "Round the tax."`)
	if session.Title != "Round the tax." {
		t.Errorf("the title is %q", session.Title)
	}
}

func TestAResponseIsCountedOnce(t *testing.T) {
	session := sessionOf(t, "name: Tax rounding\n",
		line("assistant.message", `{"content":"From an older release.","outputTokens":4}`),
		line("session.usage_record", `{"usage":{"inputTokens":100,"outputTokens":7,"cacheReadTokens":60,"cost":1}}`),
		line("assistant.message", `{"content":"","outputTokens":7}`),
		starts("a", "glob", `{}`), starts("b", "glob", `{}`),
	)

	want := transcript.Usage{Input: 40, Output: 11, CacheRead: 60}
	if got := agenttest.Usage(session.Events); got != want || session.Title != "Tax rounding" {
		t.Errorf("got %+v and the title %q, want %+v", got, session.Title, want)
	}
}

func FuzzLog(f *testing.F) {
	f.Add(start + strings.Join(work, ""))
	f.Add(start + `{"type":"subagent.started","agentId":"a","data":{"parentId":"../b"},"timestamp":1}`)

	path := filepath.Join(f.TempDir(), root, logName)
	f.Fuzz(func(t *testing.T, content string) {
		testenv.WriteFile(t, path, content)
		for _, locator := range []string{path, path + "#a"} {
			_, _ = agenttest.Read(t, New(nil), locator) // Read checks what must hold even for an error
		}
	})
}
