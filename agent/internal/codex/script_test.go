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

func runs(id, source string) string {
	return fmt.Sprintf(`response_item {"type":"custom_tool_call","name":"exec","call_id":%q,"input":%q}`+"\n", id, source)
}

func prints(id, status string, items ...string) string {
	parts := []string{fmt.Sprintf(`{"text":%q}`, status+"\nWall time 1 seconds\nOutput:\n")}
	for _, item := range items {
		parts = append(parts, fmt.Sprintf(`{"text":%q}`, item))
	}
	const line = `response_item {"type":"custom_tool_call_output","call_id":%q,"output":[%s]}` + "\n"
	return fmt.Sprintf(line, id, strings.Join(parts, ","))
}

const (
	completed = "Script completed"
	patched   = `event_msg {"type":"patch_apply_end","call_id":"p","changes":{"/a":{"type":"add","content":"1"}}}` + "\n"
)

func TestALegacyScriptsCallsAreSteps(t *testing.T) {
	for name, c := range map[string]struct{ lines, want string }{
		"in order with its patch": {
			runs("s", `text(await tools.exec_command({cmd: "make"})); await tools.apply_patch("...");
				const r = await tools.exec_command({cmd: "make test", workdir: "web"}); text(r.output); text("exit " + r.exit_code)`) +
				patched + prints("s", completed, `{"exit_code":0,"output":"built"}`, "FAIL", "exit 2"), `
			2 tool exec repeats [s/1 p s/3]
			3 tool exec_command $ make in /shop -> "built"
			4 tool apply_patch edits [{"/a" "" "1" write}]
			5 tool exec_command $ make test in /shop/web -> "FAIL" failed 2`,
		},
		"not after a patch that failed": {
			runs("s", `await tools.apply_patch("..."); await tools.exec_command({cmd: "git commit"})`) +
				prints("s", scriptFailed, "Script error:\napply_patch verification failed"),
			`2 tool exec failed`,
		},
		"as one, where their outputs run together": {
			runs("s", `const a = await tools.exec_command({cmd: "ls"}), b = await tools.exec_command({cmd: "pwd", workdir: "/"});
				text(a.output + b.output)`) + prints("s", completed, "a\n/"), `
			2 tool exec repeats [s/2]
			3 tool exec_command $ ls
			cd /
			pwd in /shop -> "a\n/" exit unknown`,
		},
		"with what was waited and polled for": {
			runs("s", `text(await tools.exec_command({cmd: "make test"}))`) + prints("s", scriptYielded+"4") +
				`response_item {"type":"function_call","name":"wait","call_id":"w","arguments":"{\"cell_id\":\"4\"}"}` + "\n" +
				prints("w", completed, `{"session_id":7,"output":"one "}`) +
				runs("t", `text(await tools.write_stdin({session_id: 7}))`) + prints("t", completed, `{"exit_code":1,"output":"two"}`), `
			2 tool exec repeats [s/1]
			3 tool exec_command $ make test in /shop -> "one two" failed 1
			4 tool wait repeats [s s/1]
			6 tool exec repeats [s/1]`,
		},
		"unless a command is computed": {
			runs("s", `await tools.exec_command({cmd: load("x")})`) + prints("s", completed),
			`2 tool exec $ await tools.exec_command({cmd: load("x")}) in /shop unknown exit unknown`,
		},
		"in the shell that Codex names": {
			asks("<environment_context><shell>powershell</shell></environment_context>") +
				runs("s", `text(await tools.shell_command({command: "dir"}))`) + prints("s", scriptFailed, "Script error:\nExit code: 1\nOutput:\nno"), `
			3 tool exec failed repeats [s/1]
			4 tool shell_command (powershell) $ dir in /shop -> "no" failed 1`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Isolate(t)
			id := write(t, 0, time.Second, `"history_mode":"legacy",`, c.lines)

			events := agenttest.ReadAll(t, New(nil))[id].Events
			for i := range events {
				if tool := events[i].Tool; tool == scriptTool || tool == waitTool {
					events[i].Input, events[i].Output = "", ""
				}
			}
			agenttest.WantOutline(t, events, c.want)
		})
	}
}

func TestARevertedThreadIsOneSession(t *testing.T) {
	home := testenv.Isolate(t)
	id := write(t, 0, time.Second, "", asks("apples")+asks("pears"))

	// Days later the second turn is taken back.
	const later = 72 * time.Hour
	name, content := rollout(later, time.Second, `"history_base":{"thread_id":"`+id+`","end_ordinal_exclusive":2},`, asks("plums"))
	next := filepath.Join(home, ".codex", strings.Replace(name, idAt(later), id+"_"+idAt(later), 1))
	testenv.WriteFile(t, next, strings.Replace(content, idAt(later), id, 1))

	session := agenttest.ReadAll(t, New(nil))[id]
	agenttest.WantOutline(t, session.Events, `
		2 prompt "apples"
		3 prompt "pears"
		4 note "Went back to an earlier turn."
		5 prompt "plums"`)
	if session.Title != "apples" || session.Time.Created != noon.UnixMilli() || session.Time.Updated < noon.Add(later).UnixMilli() {
		t.Errorf("got %+v", session.Record)
	}

	tree, err := New(nil).Tree(t.Context(), id, "")
	if err != nil || len(tree) != 1 || tree[0].Locator != session.Locator {
		t.Errorf("the tree is %v, %v", tree, err)
	}
	if _, err := os.Stat(session.Transcript); err != nil || filepath.Base(session.Transcript) != filepath.Base(next) {
		t.Errorf("the transcript is %s, %v", session.Transcript, err)
	}
}

func TestAnApprovalThreadIsNamedForWhatItIs(t *testing.T) {
	testenv.Isolate(t)
	header := `"parent_thread_id":"` + idAt(0) + `","source":{"subagent":{"other":"guardian"}},` +
		`"cli_version":"0.144.2","git":{"commit_hash":"abc","repository_url":"https://example.com/shop"},`
	id := write(t, time.Hour, time.Second, header, asks(`The following is the history. Planned action JSON:\n{}\n>>> APPROVAL REQUEST END`)+
		`response_item {"type":"reasoning","summary":[{"text":"It is safe."}]}
		response_item {"type":"message","role":"assistant","content":"Allow."}`)

	session := agenttest.ReadAll(t, New(nil))[id]
	agenttest.WantOutline(t, session.Events, "2 note \"Asked to review: {}\"\n4 reply \"Allow.\" thinking \"It is safe.\"")
	got := fmt.Sprint(session.Name, "; ", session.Title, "; ", session.Metadata)
	if want := "approval review; Automatic review of approvals; {https://example.com/shop abc 0.144.2 }"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyAnUnknownLineThatMayHideWorkIsNoted(t *testing.T) {
	testenv.Isolate(t)
	id := write(t, 0, time.Second, "", `event_msg {"type":"mood","level":3}
		event_msg {"type":"item_completed","item":{"type":"RemoteRun","command":{"argv":["make"]}}}`)

	events := agenttest.ReadAll(t, New(nil))[id].Events
	if len(events) != 1 || events[0].Kind != transcript.Note || !events[0].Unknown || !strings.Contains(events[0].Text, `:3: "RemoteRun"`) {
		t.Errorf("got %+v", events)
	}
}
