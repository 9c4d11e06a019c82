package gemini

import (
	"path/filepath"
	"testing"
	"time"

	"provenance/agent/internal/agenttest"
	"provenance/internal/testenv"
	"provenance/sessionstore"
	"provenance/transcript"
)

const (
	root   = "3f0c2a54-7b1e-4d6a-9c55-0a1b2c3d4e5f"
	header = `{"sessionId":"` + root + `","startTime":2000}
{"id":"c","timestamp":2000,"type":"user","content":[{"text":"<session_context>Linux</session_context>"}]}
`
	// The first two messages are those of the session from which this one was forked.
	rows = header + `{"id":"1","timestamp":1000,"type":"user","content":"Round the tax."}
{"id":"2","timestamp":1001,"type":"gemini","content":[{"text":"Yes."},{"functionCall":{"id":"a","name":"glob"}}],` +
		`"toolCalls":[{"id":"a","name":"glob","args":{},"status":"success","timestamp":1002,"result":[` +
		`{"functionResponse":{"id":"a","response":{"output":"mine"}}},{"functionResponse":{"id":"z"}}]}]}
{"id":"3","timestamp":3000,"type":"gemini","content":"Look.","tokens":{"input":100,"cached":60,"output":7,"thoughts":2}}
{"id":"3","timestamp":3000,"type":"gemini","content":"Look.","tokens":{"input":100,"cached":60,"output":7,"thoughts":2},` +
		`"toolCalls":[{"id":"b","name":"glob","args":{},"status":"cancelled","timestamp":4000},` +
		`{"id":"c","name":"glob","args":{},"status":"scheduled","timestamp":3001}]}
{"$rewindTo":"3"}
`
)

func writeChat(t *testing.T, home, name, content string) {
	testenv.WriteFile(t, filepath.Join(home, ".gemini/tmp/shop/chats", name), content)
}

func TestAMessageThatIsWrittenAgainCountsOnce(t *testing.T) {
	writeChat(t, testenv.Isolate(t), "session-1-3f0c2a54.jsonl", rows)
	session := agenttest.ReadAll(t, New(nil))[root]

	agenttest.WantOutline(t, session.Events, `
		3 prompt "Round the tax." copied
		4 reply "Yes." copied
		5 tool glob {} -> "mine" copied
		6 reply "Look."
		7 tool glob {} failed
		8 tool glob {} running`)

	want := transcript.Usage{Input: 40, CacheRead: 60, Output: 9}
	if got := agenttest.Usage(session.Events); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if session.FirstEvent != 1000 || session.Time != (sessionstore.Time{Created: 2000, Updated: 4000}) {
		t.Errorf("got %+v", session.Record)
	}
}

func TestAnUnusedSessionIsNotListedNorTakenForAnother(t *testing.T) {
	writeChat(t, testenv.Isolate(t), "session-1-3f0c2a54.jsonl", header)

	if sessions := agenttest.ReadAll(t, New(nil)); len(sessions) > 0 {
		t.Errorf("got %+v", sessions)
	}
	if tree, err := New(nil).Tree(t.Context(), "3f0c2a54-0000-4d6a-9c55-0a1b2c3d4e5f", ""); err != nil || len(tree) > 0 {
		t.Errorf("an id that starts alike has the tree %v, %v", tree, err)
	}
}

func TestExpiryFollowsTheSetting(t *testing.T) {
	start := time.UnixMilli(0)
	for setting, want := range map[string]time.Time{
		`{}`:                start.Add(30 * 24 * time.Hour),
		`{"maxAge":"1w"}`:   start.Add(7 * 24 * time.Hour),
		`{"maxAge":"soon"}`: {},
		`{"enabled":false}`: {},
	} {
		settings := filepath.Join(testenv.Isolate(t), ".gemini", "settings.json")
		testenv.WriteFile(t, settings, `{/* mine */ "general":{"sessionRetention":`+setting+`},} // end`)

		var got time.Time
		retention := New(nil).Retention()
		if retention.Expiry != nil {
			got = retention.Expiry(sessionstore.Session{})
		}
		if !got.Equal(want) || (retention.Sentence == "") != want.IsZero() {
			t.Errorf("%s gives %v and %q, want %v", setting, got, retention.Sentence, want)
		}
	}
}

func TestThoughtsAndAChosenID(t *testing.T) {
	home := testenv.Isolate(t)
	testenv.WriteFile(t, filepath.Join(home, ".gemini/tmp/shop/.project_root"), `C:\shop`)
	writeChat(t, home, "session-1-fix-cart.jsonl", `{"sessionId":"fix-cart","startTime":1}
		{"id":"1","timestamp":2,"type":"gemini","content":"","thoughts":[{"subject":"Plan","description":"Test first."}],`+
		`"toolCalls":[{"id":"a","name":"run_shell_command","args":{"command":"dir"}}]}`)
	writeChat(t, home, "fix-cart/"+root+".jsonl", rows)

	sessions := agenttest.ReadAll(t, New(nil))
	named := sessions[sessions[root].RootID]
	agenttest.WantOutline(t, named.Events, `2 tool run_shell_command thinking "Plan\nTest first." (powershell) $ dir in C:\shop running`)
	if got := New(nil).Resume(named.Session); got[1] != "--resume=fix-cart" {
		t.Errorf("it is resumed with %q", got)
	}
}

func FuzzTranscript(f *testing.F) {
	f.Add(rows)

	path := filepath.Join(f.TempDir(), "session.jsonl")
	f.Fuzz(func(t *testing.T, content string) {
		testenv.WriteFile(t, path, content)
		_, _ = agenttest.Read(t, New(nil), path) // Read checks what must hold even for an error
	})
}
