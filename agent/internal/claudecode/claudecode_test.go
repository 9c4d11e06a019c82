package claudecode

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"provenance/agent/internal/agenttest"
	"provenance/agent/internal/sessionid"
	"provenance/agent/internal/spec"
	"provenance/internal/testenv"
	"provenance/transcript"
)

const root = "46214c48-3927-43e9-8dd6-281f66e3ecba"

// storeWith writes files under a project, where a line's @ stands for the fields that every message has.
func storeWith(t testing.TB, files map[string]string) spec.Agent {
	project := filepath.Join(testenv.Isolate(t), ".claude", "projects", "-shop")
	for name, content := range files {
		content = strings.ReplaceAll(content, "@", `"timestamp":"2026-12-25T16:00:00Z","cwd":"/shop","sessionId":"`+root+`"`)
		testenv.WriteFile(t, filepath.Join(project, name), content)
	}
	return New(nil)
}

const interactive = `{"type":"user",@,"isMeta":true,"message":{"content":"Caveat"}}
{"type":"user",@,"message":{"content":"<command-name>/model</command-name><command-args>opus</command-args>"}}
{"type":"user",@,"message":{"content":[{"type":"text","text":"<ide_opened_file>a.go</ide_opened_file>"},{"type":"image"},{"type":"text","text":"Round it \ud83d"}]}}
{"type":"assistant",@,"message":{"id":"m1","content":[{"type":"thinking","thinking":"hm"}],"usage":{"input_tokens":5,"output_tokens":1}}}
{"type":"assistant",@,"message":{"id":"m1","content":[{"type":"tool_use","id":"a","name":"Read","input":{"file_path":"/shop/a.go"}}],"usage":{"input_tokens":5,"output_tokens":9}}}
{"type":"assistant",@,"message":{"id":"m1","content":[{"type":"tool_use","id":"b","name":"Edit","input":{"file_path":"a.go","old_string":"1","new_string":"2"}},{"type":"tool_use","id":"c","name":"MultiEdit","input":{"file_path":"b.go","edits":[{"old_string":"3","new_string":"4"}]}}],"usage":{"input_tokens":5,"output_tokens":9}}}
{"type":"user",@,"message":{"content":[{"type":"tool_result","tool_use_id":"c","content":"No match","is_error":true},{"type":"tool_result","tool_use_id":"a","content":[{"type":"text","text":"1"}]}]}}
{"type":"user",@,"message":{"content":[{"type":"tool_result","tool_use_id":"b","content":null}]}}
{"type":"attachment",@,"attachment":{"type":"queued_command","prompt":"And commit."}}
{"type":"future",@,"message":7}
{"type":"user",@,"message":7}
{"type":"user",@,"message":{"content":"<bash-input>sleep 9</bash-input>"}}
{"type":"user",@,"message":{"content":"<bash-input>git push</bash-input>"}}
{"type":"user",@,"message":{"content":"<bash-stdout></bash-stdout><bash-stderr>main -&gt; main</bash-stderr>"}}
{"type":"user",@,"isCompactSummary":true,"message":{"content":"Rounded."}}
{"type":"user",@,"message":{"content":"<command-message>ship</command-message><command-name>/ship</command-name><command-args>now</command-args>"}}
{"type":"assistant",@,"isApiErrorMessage":true,"message":{"model":"<synthetic>","content":[{"type":"text","text":"Overloaded"}]}}
{"type":"assistant",@,"message":{"content":[{"type":"web_search_tool_result","content":{"error_code":"x"}},{"type":"tool_use","id":"d","name":"Bash","input":{"command":"git commit"}}]}}
`

func TestEventsOfAnInteractiveSession(t *testing.T) {
	session := agenttest.ReadAll(t, storeWith(t, map[string]string{root + ".jsonl": interactive}))[root]
	if damage := &session.Events[6]; strings.Contains(damage.Text, session.Locator+":11: ") {
		damage.Text = "line 11"
	}
	agenttest.WantOutline(t, session.Events, `
		2 note "/model opus"
		3 prompt "Round it �"
		5 tool Read thinking "hm" reads [/shop/a.go] -> "1"
		6 tool Edit edits [{"a.go" "1" "2"}]
		7 tool MultiEdit edits [{"b.go" "3" "4"}] -> "No match" failed
		10 prompt "And commit."
		12 note "line 11" failed
		13 tool ! $ sleep 9 in /shop running
		14 tool ! $ git push in /shop -> "main -> main" exit unknown
		16 note "Compacted: Rounded."
		17 prompt "/ship now"
		18 note "The model stopped: Overloaded"
		20 tool Bash $ git commit in /shop running`)
	if got := agenttest.Usage(session.Events); got != (transcript.Usage{Input: 5, Output: 9}) || session.Title != "Round it �" {
		t.Errorf("got the usage %+v and the title %q", got, session.Title)
	}
}

func TestTheUsersTitleBeatsAGeneratedOne(t *testing.T) {
	const generated, custom = `{"type":"ai-title","aiTitle":"Tax"}` + "\n", `{"type":"custom-title","customTitle":"Mine"}` + "\n"
	for want, rows := range map[string]string{"Tax": generated, "Mine": custom + generated} {
		if got := agenttest.ReadAll(t, storeWith(t, map[string]string{root + ".jsonl": interactive + rows}))[root].Title; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSubagentsOfOtherLayoutsAreInTheTree(t *testing.T) {
	const prompt = `{"type":"user",@,"version":"2.0.76","message":{"content":"Go."}}`
	for name, subagent := range map[string]string{
		"a1b2c3d":           root + "/subagents/agent-a1b2c3d.jsonl",
		"a226dc521f32e7b92": root + "/subagents/workflows/w1/agent-a226dc521f32e7b92.jsonl",
		"1b2c3d4e":          "agent-1b2c3d4e.jsonl",
	} {
		agent := storeWith(t, map[string]string{root + ".jsonl": prompt, subagent: prompt, root + "/subagents/workflows/w1/journal.jsonl": "{}"})
		sessions := agenttest.ReadAll(t, agent)
		child := sessions[sessionid.OfSubagent(root, name)]
		if len(sessions) != 2 || child.ParentID != root || child.Name != name || agenttest.Outline(child.Events) != "1 prompt \"Go.\"\n" {
			t.Errorf("%s: got %+v", subagent, sessions)
		}
		if tree, err := agent.Tree(t.Context(), root, ""); err != nil || len(tree) != 2 || tree[0].Locator != child.Locator {
			t.Errorf("%s: the tree is %v, %v", subagent, tree, err)
		}
	}
}

const spawnsAFork = `{"type":"user",@,"message":{"content":"Round it."}}
{"type":"assistant",@,"message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"git commit"}}]}}
{"type":"user",@,"message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"done"}]}}
{"type":"assistant",@,"message":{"content":[{"type":"tool_use","id":"b","name":"Agent"}]}}
`

const forkGoesOn = `{"type":"user","timestamp":"2026-12-25T17:00:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"b"},{"type":"text","text":"<fork-boilerplate>Rules</fork-boilerplate>\n\nYour directive: Push it."}]}}
{"type":"assistant","message":{"content":"Pushed."}}
`

func TestWhatASubagentInheritsIsACopy(t *testing.T) {
	sessions := agenttest.ReadAll(t, storeWith(t, map[string]string{
		root + "/subagents/agent-a1.jsonl":         spawnsAFork + forkGoesOn,
		root + "/subagents/agent-a1.meta.json":     `{"isFork":true,"toolUseId":"b"}`,
		root + "/subagents/agent-acompact-2.jsonl": spawnsAFork,
	}))
	const inherited = `
		1 prompt "Round it." copied
		2 tool Bash $ git commit in /shop -> "done" copied
		4 tool Agent`
	fork := sessions[sessionid.OfSubagent(root, "a1")]
	agenttest.WantOutline(t, fork.Events, inherited+" copied\n5 prompt \"Push it.\"\n6 reply \"Pushed.\"")
	if fork.Title != "Push it." || fork.Time.Created-fork.FirstEvent != time.Hour.Milliseconds() {
		t.Errorf("got %+v", fork.Record)
	}
	agenttest.WantOutline(t, sessions[sessionid.OfSubagent(root, "acompact-2")].Events, inherited+" running copied")
}

func TestARootIsWhereItWasMovedButNotWhereItsShellWent(t *testing.T) {
	const elsewhere = `{"type":"user","timestamp":"2026-12-25T17:00:00Z","cwd":"/tax/rates","message":{"content":"Go on."}}` + "\n"
	for want, rows := range map[string]string{"/shop": elsewhere, "/tax": `{"type":"relocated","relocatedCwd":"/tax"}` + "\n" + elsewhere} {
		if got := agenttest.ReadAll(t, storeWith(t, map[string]string{root + ".jsonl": interactive + rows}))[root].Location.Directory; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMetadataThatComesLateChangesTheVersion(t *testing.T) {
	agent := storeWith(t, map[string]string{root + ".jsonl": interactive, root + "/subagents/agent-a1.jsonl": interactive})
	before, _ := agent.Tree(t.Context(), root, "")
	testenv.WriteFile(t, metaFile(before[0].Locator), `{"parentAgentId":`)
	after, _ := agent.Tree(t.Context(), root, "")
	_, err := agent.Load(t.Context(), after[0].Locator)
	if before[0] == after[0] || err == nil || !strings.Contains(err.Error(), "agent-a1.meta.json: ") {
		t.Errorf("got %v, then %v and %v", before, after, err)
	}
}

func TestRetentionFollowsTheSetting(t *testing.T) {
	agent := storeWith(t, map[string]string{"../../settings.json": "\uFEFF" + `{"cleanupPeriodDays": 365}` + "\r\n"})
	if got := agent.Retention().Sentence; !strings.Contains(got, "365 days") {
		t.Errorf("got %q", got)
	}
}

func FuzzTranscript(f *testing.F) {
	for line := range strings.Lines(interactive) {
		f.Add(strings.ReplaceAll(line, "@", `"timestamp":1,"cwd":"/"`), "")
	}
	f.Add(strings.ReplaceAll(interactive, "@", `"timestamp":1`)+`{"type":"cost-state","totalCostUSD":0.5}`, `{"parentAgentId":"../a"}`)
	f.Add(strings.ReplaceAll(spawnsAFork, "@", `"timestamp":1`)+forkGoesOn, `{"isFork":true,"toolUseId":"b"}`)
	stem := filepath.Join(f.TempDir(), root)
	f.Fuzz(func(t *testing.T, content, meta string) {
		for _, path := range []string{stem + ".jsonl", filepath.Join(stem, "subagents", "agent-a1.jsonl")} {
			testenv.WriteFile(t, path, content)
			testenv.WriteFile(t, stemOf(path)+".meta.json", meta)
			_, _ = agenttest.Read(t, New(nil), path) // Read checks what must hold even for an error
		}
	})
}
