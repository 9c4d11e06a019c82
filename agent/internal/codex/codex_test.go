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
	"provenance/transcript"
)

var noon = time.Date(2026, 12, 31, 12, 0, 0, 0, time.UTC)

func idAt(offset time.Duration) string {
	millis := noon.Add(offset).UnixMilli()
	return fmt.Sprintf("%08x-%04x-7000-8000-000000000000", millis>>16, millis&0xffff)
}

// rollout returns the file of the thread that began at an offset from noon. Each of its lines
// after the header is "TYPE PAYLOAD", and comes a step after the one before.
func rollout(offset, step time.Duration, headerFields, lines string) (name, content string) {
	id, at := idAt(offset), noon.Add(offset)
	name = at.Format("sessions/2006/01/02/rollout-2006-01-02T15-04-05-") + id + ".jsonl"
	var file strings.Builder
	for line := range strings.Lines(`session_meta {` + headerFields + `"id":"` + id + `","cwd":"/shop"}` + "\n" + lines) {
		kind, payload, _ := strings.Cut(strings.TrimSpace(line), " ")
		fmt.Fprintf(&file, `{"timestamp":%q,"type":%q,"payload":%s}`+"\n", at.Format(time.RFC3339Nano), kind, payload)
		at = at.Add(step)
	}
	return name, file.String()
}

func write(t *testing.T, offset, step time.Duration, headerFields, lines string) (id string) {
	name, content := rollout(offset, step, headerFields, lines)
	testenv.WriteFile(t, filepath.Join(os.Getenv("HOME"), ".codex", name), content)
	return idAt(offset)
}

const withoutItems = `response_item {"type":"message","role":"user","content":[{"text":"# AGENTS.md instructions for /shop"},{"text":"<environment_context>x</environment_context>"}]}
response_item {"type":"message","role":"user","content":[{"text":"<image name=[Image #1]>"},{"type":"input_image"},{"text":"</image>"},{"text":"<b> is not closed"}]}
response_item {"type":"reasoning","content":null}
response_item {"type":"function_call","name":"shell","call_id":"a","arguments":"{\"command\":[\"bash\",\"-lc\",\"go test\"],\"workdir\":\"tax\"}"}
response_item {"type":"function_call_output","call_id":"a","output":"{\"output\":\"FAIL\",\"metadata\":{\"exit_code\":1}}"}
event_msg {"type":"token_count","info":{"total_token_usage":{"input_tokens":9},"last_token_usage":{"input_tokens":9,"cached_input_tokens":2}}}
event_msg {"type":"token_count","info":{"total_token_usage":{"input_tokens":9},"last_token_usage":{"input_tokens":9,"cached_input_tokens":2}}}
response_item {"type":"custom_tool_call","name":"apply_patch","call_id":"b","input":"*** Begin Patch\n*** Update File: a.go\n@@\n-1\n+2\n*** End Patch"}
response_item {"type":"custom_tool_call_output","call_id":"b","output":"apply_patch verification failed: no match"}
response_item {"type":"local_shell_call","call_id":"c","action":{"command":["git","commit","-m","Round tax"]}}
response_item {"type":"function_call_output","call_id":"c","output":"Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 7\nOutput:\n"}
response_item {"type":"function_call","name":"exec_command","call_id":"d","arguments":"{\"cmd\":\"git commit\"}"}
response_item {"type":"function_call_output","call_id":"d","output":"Chunk ID: 1\nProcess running with session ID 42\nOutput:\nlint\n"}
response_item {"type":"function_call","name":"write_stdin","call_id":"e","arguments":"{\"session_id\":42}"}
response_item {"type":"function_call_output","call_id":"e","output":"Process exited with code 2\nOutput:\nno"}
response_item {"type":"message","role":"user","content":[{"text":"<user_shell_command>\n<command>\ngit push\n</command>\n<result>\nExit code: 1\nDuration: 0.5000 seconds\nOutput:\ndenied\n</result>\n</user_shell_command>"}]}
compacted {"message":"Rounded."}
event_msg {"type":"future","output":7}
response_item {"type":"agent_message","content":[{"text":"Message Type: NEW_TASK\nPayload:\n"},{"encrypted_content":"gAAAAB"}]}`

func TestEventsOfAReleaseWithoutItems(t *testing.T) {
	testenv.Isolate(t)
	id := write(t, 0, time.Second, "", withoutItems)
	session := agenttest.ReadAll(t, New(nil))[id]
	agenttest.WantOutline(t, session.Events, `
		3 prompt "<b> is not closed"
		5 tool shell $ go test in /shop/tax -> "FAIL" failed 1
		9 tool apply_patch edits [{"a.go" "1\n" "2\n"}] -> "apply_patch verification failed: no match" failed
		11 tool local_shell $ git commit -m 'Round tax' in /shop -> "Exit code: 7\nOutput:\n"
		13 tool exec_command $ git commit in /shop -> "lint\nno" failed 2
		15 tool write_stdin {"session_id":42} -> "no" repeats [d]
		17 tool ! $ git push in /shop -> "denied" failed 1
		18 note "Compacted: Rounded."
		20 prompt "(encrypted by the model's provider)"`)
	if slow, typed := session.Events[4], session.Events[6]; slow.EndTime-slow.Time != 3000 || typed.EndTime-typed.Time != 500 {
		t.Errorf("wrong spans: %+v, %+v", slow, typed)
	}
	if got := agenttest.Usage(session.Events); got != (transcript.Usage{Input: 7, CacheRead: 2}) || session.Title != "<b> is not closed" {
		t.Errorf("got the usage %+v and the title %q", got, session.Title)
	}
}

const withItems = `response_item {"type":"custom_tool_call","name":"exec","call_id":"a","input":"await tools.run()"}
event_msg {"type":"item_completed","item":{"type":"CommandExecution","id":"exec-1","command":["/bin/zsh","-lc","cat .env"],"cwd":"file:///my%20shop","parsed_cmd":[{"type":"read","path":".env"}],"aggregated_output":"A=1","exit_code":0}}
event_msg {"type":"item_completed","item":{"type":"FileChange","id":"exec-2","changes":{"/a.go":{"type":"update","unified_diff":"--- a\n+++ b\n@@ -1 +1 @@\n-1\n+2\n","move_path":null}}}}
response_item {"type":"custom_tool_call_output","call_id":"a","output":[{"type":"input_text","text":"A=1"}]}
response_item {"type":"function_call","name":"exec_command","call_id":"b","arguments":"{\"cmd\":\"true\"}"}
response_item {"type":"function_call_output","call_id":"b","output":"Process exited with code 0\nOutput:\n"}
event_msg {"type":"item_completed","item":{"type":"CommandExecution","id":"b","command":["bash","-lc","true"]}}
event_msg {"type":"item_completed","item":{"type":"CommandExecution","id":"u","source":"user_shell","command":["bash","-lc","ls"]}}
response_item {"type":"message","role":"user","content":[{"text":"<user_shell_command>\n<command>\nls\n</command>"}]}`

func TestEveryCommandIsOneEvent(t *testing.T) {
	testenv.Isolate(t)
	id := write(t, 0, time.Second, "", withItems)
	agenttest.WantOutline(t, agenttest.ReadAll(t, New(nil))[id].Events, `
		2 tool exec "await tools.run()" reads [.env] -> "A=1" repeats [exec-1 exec-2]
		3 tool exec_command $ cat .env in /my shop reads [.env] -> "A=1"
		4 tool apply_patch edits [{"/a.go" "1\n" "2\n" at 1}]
		6 tool exec_command $ true in /shop
		9 tool ! $ ls in /shop`)
}

const earliest = `{"id":"5973b6c0-94b8-487b-a530-2aeb6098ae0e","timestamp":"2025-07-01T10:00:00Z","instructions":null}
{"record_type":"state"}
{"type":"message","role":"user","content":[{"type":"input_text","text":"Go."}]}
{"type":"function_call","name":"shell","call_id":"a","arguments":"{\"command\":[\"ls\"],\"workdir\":\"/shop\"}"}
{"type":"function_call_output","call_id":"a","output":"a.go"}`

func TestTheEarliestFormat(t *testing.T) {
	const id = "5973b6c0-94b8-487b-a530-2aeb6098ae0e"
	testenv.WriteFile(t, filepath.Join(testenv.Isolate(t), ".codex/sessions/rollout-2025-07-01T10-00-00-"+id+".jsonl"), earliest)
	session := agenttest.ReadAll(t, New(nil))[id]
	agenttest.WantOutline(t, session.Events, "3 prompt \"Go.\"\n4 tool shell $ ls in /shop -> \"a.go\"")
	if session.Title != "Go." {
		t.Errorf("got the title %q", session.Title)
	}
}

func asks(text string) string {
	return `response_item {"type":"message","role":"user","content":"` + text + `"}` + "\n"
}

func TestAForkKeepsItsNumbersWithoutItsSource(t *testing.T) {
	testenv.Isolate(t)
	source := write(t, 0, time.Second, "", asks("one")+asks("after the fork"))
	fork := write(t, time.Hour, time.Second, `"history_base":{"thread_id":"`+source+`","end_ordinal_exclusive":2},`, asks("two"))
	sessions := agenttest.ReadAll(t, New(nil))
	agenttest.WantOutline(t, sessions[fork].Events, "2 prompt \"one\" copied\n4 prompt \"two\"")
	if err := os.Remove(sessions[source].Locator); err != nil {
		t.Fatal(err)
	}
	agenttest.WantOutline(t, agenttest.ReadAll(t, New(nil))[fork].Events, `
		2 note "The history before this fork is in session `+source+`, which cannot be found." copied
		4 prompt "two"`)
}

func TestAnOlderForkHoldsACopy(t *testing.T) {
	testenv.Isolate(t)
	turn := func(offset time.Duration) string { return `turn_context {"turn_id":"` + idAt(offset) + `"}` + "\n" }
	fork := write(t, time.Hour, 0, `"forked_from_id":"`+idAt(0)+`",`, "session_meta {}\n"+turn(time.Second)+asks("one")+turn(2*time.Hour)+asks("two"))
	session := agenttest.ReadAll(t, New(nil))[fork]
	agenttest.WantOutline(t, session.Events, "4 prompt \"one\" copied\n6 prompt \"two\"")
	if session.ParentID != "" || session.Title != "two" || session.FirstEvent != noon.UnixMilli() {
		t.Errorf("got %+v", session.Record)
	}
}

func TestATreeSpansDaysAndOlderHeaders(t *testing.T) {
	testenv.Isolate(t)
	const day = 24 * time.Hour
	childOf := func(id string) string {
		return `"source":{"subagent":{"thread_spawn":{"parent_thread_id":"` + id + `"}}},`
	}
	root := write(t, 0, 3*day, "", asks("resumed next year"))
	write(t, day, time.Second, "", asks("unrelated"))
	child := write(t, 2*day, 5*day, childOf(root), asks("outlives the root"))
	grandchild := write(t, 6*day, time.Second, childOf(child), asks("deep"))
	for _, id := range []string{root, grandchild} {
		if tree, err := New(nil).Tree(t.Context(), id, ""); err != nil || len(tree) != 3 || !strings.Contains(tree[2].Locator, grandchild) {
			t.Errorf("the tree of %s is %v, %v", id, tree, err)
		}
	}
	t.Setenv("CODEX_THREAD_ID", grandchild)
	if got, _ := New(nil).Identify(t.Context()); got != root {
		t.Errorf("identified %q, want %s", got, root)
	}
}

func FuzzRollout(f *testing.F) {
	name, content := rollout(0, time.Second, "", withItems)
	f.Add(content)
	f.Add(earliest)
	for line := range strings.Lines(withoutItems) {
		_, content := rollout(0, time.Second, `"history_base":{"thread_id":"`+idAt(0)+`","end_ordinal_exclusive":2},"parent_thread_id":"`+idAt(time.Hour)+`",`, line)
		f.Add(content)
	}
	home := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		agent, path := &source{homes: []string{home}}, filepath.Join(home, name)
		testenv.WriteFile(t, path, content)
		_, _ = agenttest.Read(t, agent, path) // Read checks what must hold even for an error
		if tree, err := agent.Tree(t.Context(), idAt(0), path); err != nil || len(tree) == 0 {
			t.Errorf("the tree is %v, %v", tree, err)
		}
	})
}
