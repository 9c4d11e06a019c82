package agent

import "testing"

func TestSignIn(t *testing.T) {
	const coAuthor = "Co-Authored-By: Claude <noreply@anthropic.com>\n"
	for message, want := range map[string]string{
		"Add tax\n\n" + coAuthor: "its message names Claude Code as a co-author",
		"Add tax\n\n" + coAuthor + "Claude-Session: https://claude.ai/code/session_1": "its message links to a cloud session of Claude Code",
		"Add tax\n\nhttps://chatgpt.com/codex/tasks/task_1":                           "its message links to a cloud session of Codex",
		"Add tax\n\n  * 🤖 Generated with [opencode](https://opencode.ai)":             "its message says that opencode generated it",
		"Add tax\n\nSee this page: https://chatgpt.com/codex/tasks/task_1":            "",
		"Add tax\n\nCo-authored-by: Claude <claude@example.com>":                      "",
	} {
		if got := SignIn("dev@example.com", message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}

	if got := SignIn("1+Copilot@users.noreply.github.com", "Add tax"); got != "its author is Copilot" {
		t.Errorf("got %q", got)
	}
}
