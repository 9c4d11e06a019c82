//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"provenance/transcript"
)

// A finding from a pipe reaches the model through the agent's terminal interface, with the session's history.
// That happens in a copy of the session, if the agent can make one.
func TestResumeWithAFinding(t *testing.T) {
	const request, finding, answer = "Add the cart.", "TestCart fails.", "Mending"

	each(t, []agent{omp18, pi, opencode1, opencode2, claudeCode, codex, copilot, qwen, kilo}, func(t *testing.T, a agent) {
		fix := func(c *conversation) reply {
			if !slices.ContainsFunc(c.earlier, func(old turn) bool { return strings.Contains(old.prompt, request) }) {
				t.Errorf("the finding came without the session's history, after %+v", c.earlier)
			}
			return reply{text: answer}
		}
		s := withAgents(t, plays{request: {commit("cart work")}, finding: {fix}}, a)
		original := s.start(a, request)

		// opencode 1.x and Kilo exit when colouring a reply takes 2 s, as on a busy machine. This worker never answers.
		s.write("stalled.js", "setInterval(() => {}, 1000)")
		s.env = append(s.env, "OTUI_TREE_SITTER_WORKER_PATH="+filepath.Join(s.home, "stalled.js"))

		resume := "echo " + finding + " | provenance resume HEAD --prompt -"
		canFork := a.fork != "" && a.release != opencode2.release // which forks only when unattended
		wantRoots := 1
		if canFork {
			resume += " --fork"
			wantRoots++
		}

		var answered string
		s.startInTerminal(resume).await("a root with the answer", func() bool {
			answered = s.rootThatSaid(answer)
			return answered != ""
		})
		if isCopy := answered != original.id; isCopy != canFork {
			t.Errorf("%q went on in %s, from %s", resume, answered, original.id)
		}
		s.wantRootCount(wantRoots)
	})
}

// Each agent takes a brief as the first prompt of a new session, in its terminal interface. omp and Claude Code do so in the story.
func TestResumeInAnotherAgent(t *testing.T) {
	const answer = "Taking over"

	each(t, []agent{pi, opencode1, opencode2, codex, copilot, qwen, kilo, gemini}, func(t *testing.T, a agent) {
		s := newSandbox(t)
		s.addAgents(plays{"You are taking over": {func(c *conversation) reply {
			s.wantText(c.turns[0].prompt, "TestShop fails", "+# shop")
			return reply{text: answer}
		}}}, a)

		name := strings.TrimRight(a.release, "-12")
		terminal := s.startInTerminal("provenance resume HEAD --prompt 'TestShop fails' --agent " + name)
		terminal.await("a root with the answer", func() bool { return s.rootThatSaid(answer) != "" })
	})
}

func TestResumeWithoutAFinding(t *testing.T) {
	t.Parallel()
	const request = "Add the cart."

	for resume, wantRoots := range map[string]int{"resume HEAD": 1, "resume HEAD --fork": 2} {
		t.Run(resume, func(t *testing.T) {
			s := withAgents(t, plays{request: {commit("cart work")}}, gemini)
			s.start(gemini, request)

			terminal := s.startInTerminal("provenance " + resume)
			terminal.await("the session's history", func() bool { return strings.Contains(terminal.screen(), request) })
			s.wantRootCount(wantRoots)
		})
	}
}

// rootThatSaid returns the id of a root with that text in its transcript, or nothing.
func (s *sandbox) rootThatSaid(text string) string {
	s.t.Helper()
	for _, id := range s.list("--roots") {
		if slices.ContainsFunc(s.events(id), func(event transcript.Event) bool { return event.Text == text }) {
			return id
		}
	}
	return ""
}
