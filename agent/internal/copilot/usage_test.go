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

func TestTokensAreTheTotalsAtShutdown(t *testing.T) {
	const agentID = "toolu_01AbCd"
	ofSubagent := func(row string) string { return strings.Replace(row, "{", `{"agentId":"`+agentID+`",`, 1) }
	answer := line("assistant.message", `{"content":"Done.","model":"m","outputTokens":5}`)
	shutdown := func(input, output int) string {
		return line("session.shutdown", fmt.Sprintf(`{"modelMetrics":{"m":{"usage":{"inputTokens":%d,"outputTokens":%d}}}}`, input, output))
	}
	first := start + answer + ofSubagent(line("subagent.started", `{"agentName":"writer"}`)) + ofSubagent(answer) +
		shutdown(100, 10) + line("session.resume", `{}`) + answer

	for totals, last := range map[string]string{"carried over": shutdown(300, 15), "afresh": shutdown(200, 5)} {
		testenv.WriteFile(t, filepath.Join(testenv.Isolate(t), ".copilot/session-state", root, logName), first+last)

		var got transcript.Usage
		for _, session := range agenttest.ReadAll(t, New(nil)) {
			got = got.Add(agenttest.Usage(session.Events))
			if session.ParentID != "" && (session.Name != "writer" || session.Time.Updated == 0) {
				t.Errorf("the subagent is %+v", session.Session)
			}
		}
		if got != (transcript.Usage{Input: 300, Output: 15}) {
			t.Errorf("with totals that are %s, got %+v", totals, got)
		}
	}
}

func TestTheIDInItsOwnTrailerIsAnAlias(t *testing.T) {
	const named = "330af63a-0000-479e-8181-34f8f883091e"
	session := sessionOf(t, "",
		line("user.message", `{"content":"Price the shelf."}`),
		line("system.message", `{"content":"End commits with:\n\nCopilot-Session: `+named+`\n"}`),
		line("assistant.message", `{"content":"Done.","reasoningText":"It is easy."}`))

	agenttest.WantOutline(t, session.Events, "2 prompt \"Price the shelf.\"\n4 reply \"Done.\" thinking \"It is easy.\"")
	if session.Metadata.Alias != named {
		t.Errorf("got %+v", session.Metadata)
	}
}
