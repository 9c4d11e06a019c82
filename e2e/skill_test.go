//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

// The story's test shows the same for omp and Claude Code.
func TestTheSkillReachesTheModel(t *testing.T) {
	const prompt, answer = "Say hello.", "Hello, I know of provenance."

	each(t, []agent{codex, opencode2}, func(t *testing.T, a agent) {
		// To the scripted model, Codex lists every skill without its description, even its own.
		want := "behind a commit or a line"
		if a.release == codex.release {
			want = "provenance/SKILL.md"
		}
		greet := func(c *conversation) reply {
			if !strings.Contains(c.whole, want) {
				return reply{}
			}
			return reply{text: answer}
		}

		s := newSandbox(t)
		s.setUp(a, plays{prompt: {greet}})
		if root := s.start(a, prompt); s.rootThatSaid(answer) != root.id {
			t.Errorf("no request had %q", want)
		}
	})
}
