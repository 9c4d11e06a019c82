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

func FuzzTranscript(f *testing.F) {
	f.Add(rows)

	path := filepath.Join(f.TempDir(), root+".jsonl")
	f.Fuzz(func(t *testing.T, content string) {
		testenv.WriteFile(t, path, content)
		_, _ = agenttest.Read(t, new(Agent), path) // Read checks what must hold even for an error
	})
}
