package omp

import (
	"fmt"
	"path/filepath"
	"testing"

	"provenance/agent/internal/agenttest"
	"provenance/internal/testenv"
)

const piHeader = `{"type":"session","id":"fix-cart","cwd":"/shop","timestamp":1}` + "\n"

func TestAScriptsCallsAreSteps(t *testing.T) {
	const code = `await tools.write({path: "a", content: "long"}); text((await tools.bash({command: "ls"})).output); text(await tools.bash({command: "make"}))`
	const output = "Script completed\nOutput:\n==> text 1/2 <==\na\n==> text 2/2 <==\n{\"output\":\"no\"}"

	// pi has left out the arguments of the first call, as it does with long ones.
	events := eventsOf(t, piHeader+fmt.Sprintf(`
		{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"s","name":"codemode","arguments":{"code":%q}}]}}
		{"type":"message","message":{"role":"toolResult","toolCallId":"s","content":%q,"nestedCalls":{"calls":[`+
		`{"id":"s/1","name":"write","status":"ok"},{"id":"s/2","name":"bash","status":"ok","arguments":{"command":"ls"}},`+
		`{"id":"s/3","name":"bash","status":"error","arguments":{"command":"make"},"error":"no\nCommand exited with code 2"}]}}}`, code, output))

	events[0].Input, events[0].Output = "", ""
	agenttest.WantOutline(t, events, `
		2 tool codemode repeats [s/1 s/2 s/3]
		3 tool write edits [{"a" "" "long" write}]
		4 tool bash $ ls in /shop -> "a"
		5 tool bash $ make in /shop -> "no" failed 2`)
}

func TestSideCallsCount(t *testing.T) {
	events := eventsOf(t, piHeader+`
		{"type":"message","message":{"role":"assistant","usage":{"input":1},"content":[{"type":"thinking","thinking":"Ask."},{"type":"toolCall","id":"a","name":"ask"}]}}
		{"type":"message","message":{"role":"toolResult","toolCallId":"a","usage":{"input":10}}}
		{"type":"compaction","usage":{"input":100}}
		{"type":"usage","kind":"cache_warm","model":"small","usage":{"input":1000}}
		{"type":"model_usage","purpose":"title","model":"small","usage":{"input":10000}}
		{"type":"message","message":{"role":"assistant","usage":{"input":100000},"content":[]}}`)

	if got := agenttest.Usage(events).Input; got != 111111 || events[0].Reasoning != "Ask." || events[2].Model != "small" {
		t.Errorf("got %d tokens from %+v", got, events)
	}
}

func TestASessionWithAChosenIDInAChosenPlace(t *testing.T) {
	home := testenv.Isolate(t)
	path := filepath.Join(home, "talks", "2026-12-25T16-51-28-306Z_fix-cart.jsonl")
	testenv.WriteFile(t, path, piHeader)
	testenv.WriteFile(t, filepath.Join(home, ".pi/agent/settings.json"), `{"sessionDir": "~/talks"}`)
	t.Setenv("PI_CODING_AGENT", "true")
	t.Setenv("PI_SESSION_FILE", path)

	stamped, _ := NewPi().Identify(t.Context())
	if session := agenttest.ReadAll(t, NewPi())[stamped]; session.Metadata.Alias != "fix-cart" {
		t.Errorf("the hook stamps %q, which is %+v", stamped, session.Session)
	}
}
