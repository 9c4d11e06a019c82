package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"provenance/agent/internal/agenttest"
	"provenance/internal/testenv"
)

func TestTheEditorsContextIsNoPartOfThePrompt(t *testing.T) {
	testenv.Isolate(t)
	id := write(t, 0, time.Second, "", asks("hi")+
		asks(`# Context from my IDE setup:\n\n## Open tabs:\n- cart.go\n\n## My request for Codex:\nCount in cents.\n`)+
		asks(`<hook_prompt>Run the linter.</hook_prompt>`))

	session := agenttest.ReadAll(t, New(nil))[id]
	agenttest.WantOutline(t, session.Events, `
		2 prompt "hi"
		3 prompt "Count in cents."
		4 note "<hook_prompt>Run the linter.</hook_prompt>"`)
	if session.Title != "Count in cents." {
		t.Errorf("got the title %q", session.Title)
	}
}

func TestACommandThatOutlivesItsScriptIsOneEvent(t *testing.T) {
	testenv.Isolate(t)
	started := noon.Add(1500 * time.Millisecond).UnixMilli()
	id := write(t, 0, time.Second, `"history_mode":"paginated",`, fmt.Sprintf(`response_item {"type":"custom_tool_call","name":"exec","call_id":"a","input":"slow()"}
		response_item {"type":"custom_tool_call_output","call_id":"a","output":"running"}
		response_item {"type":"custom_tool_call","name":"exec","call_id":"b","input":"other()"}
		event_msg {"type":"item_completed","started_at_ms":%d,"item":{"type":"CommandExecution","id":"x","command":"make test","exit_code":2}}
		response_item {"type":"custom_tool_call_output","call_id":"b","output":"done"}
		response_item {"type":"function_call","name":"write_stdin","call_id":"c","arguments":"{\"session_id\":7,\"chars\":\"go vet\\n\"}"}
		response_item {"type":"function_call_output","call_id":"c","output":"Process running with session ID 7\nOutput:\n$"}`, started))

	agenttest.WantOutline(t, agenttest.ReadAll(t, New(nil))[id].Events, `
		2 tool exec "slow()" -> "running" repeats [x]
		4 tool exec $ other() in /shop -> "done" exit unknown
		5 tool exec_command $ make test in /shop failed 2
		7 tool write_stdin $ go vet in /shop -> "$" exit unknown`)
}

func TestAForkThatReplaysItsSourceSlowly(t *testing.T) {
	testenv.Isolate(t)
	turn := func(offset time.Duration, text string) string {
		return `turn_context {"turn_id":"` + idAt(offset) + `"}` + "\n" + asks(text)
	}
	fork := write(t, time.Hour, 3*time.Second, `"forked_from_id":"`+idAt(0)+`",`,
		turn(time.Second, "Add a cart.")+turn(time.Minute, "Add a total.")+turn(2*time.Hour, "Add tax."))

	session := agenttest.ReadAll(t, New(nil))[fork]
	agenttest.WantOutline(t, session.Events, `
		3 prompt "Add a cart." copied
		5 prompt "Add a total." copied
		7 prompt "Add tax."`)
}

func TestOfTwoCopiesTheFullerIsTheTree(t *testing.T) {
	other := t.TempDir()
	testenv.Isolate(t)
	name, short := rollout(0, time.Second, "", asks("One."))
	testenv.WriteFile(t, filepath.Join(other, name), short)
	id := write(t, 0, time.Second, "", asks("One.")+asks("Two."))

	entries, err := New([]string{other}).Tree(t.Context(), id, filepath.Join(other, name))
	if err != nil || len(entries) != 1 || !strings.HasPrefix(entries[0].Locator, os.Getenv("HOME")) {
		t.Errorf("got %v, %v", entries, err)
	}
}
