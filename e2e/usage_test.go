//go:build e2e

package e2e

import (
	"database/sql"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // the driver "sqlite"

	"provenance/transcript"
)

// The scripted model reports no cached tokens, so these are all the figures there are.
func TestUsageIsTheAgentsOwnTotal(t *testing.T) {
	const work, part, thought = "Price the shelf.", "Price the apples.", "The list comes first."
	script := plays{
		work:         {think(thought, shell("ls")), spawn(task{name: "Apples", prompt: part}), await(0)},
		part:         {shell("echo 300"), finish("They cost 300.")},
		titleRequest: {say("Prices")},
	}

	each(t, everyAgent, func(t *testing.T, a agent) {
		s := withAgents(t, script, a)
		root, want := s.runAndAskForTotal(a, work)

		// Codex gives a total for each thread.
		ids := s.list()
		if a.release == codex.release {
			ids = []string{root.id}
		}

		var got transcript.Usage
		for _, id := range ids {
			for _, event := range s.events(id) {
				got = got.Add(event.Usage)
				if event.Unknown || event.Unreadable() {
					t.Errorf("a step of %s is not understood: %+v", id, event)
				}
			}
		}
		if want.Input == 0 || got.Input != want.Input || got.Output != want.Output || math.Abs(got.Cost-want.Cost) > 1e-6 {
			t.Errorf("the steps add up to %+v, and the agent says %+v", got, want)
		}

		hasThought := func(e transcript.Event) bool { return e.Kind == transcript.Tool && e.Reasoning == thought }
		if !slices.ContainsFunc(s.events(root.id), hasThought) {
			t.Errorf("no call has the reasoning before it: %+v", s.events(root.id))
		}
	})
}

// runAndAskForTotal runs one turn, and returns what the agent says that its tree has spent.
func (s *sandbox) runAndAskForTotal(a agent, prompt string) (session, transcript.Usage) {
	s.t.Helper()
	program, _, _ := strings.Cut(a.ask, " ")
	if program == "omp" || program == "pi" {
		r := s.startRPC(a)
		defer r.close()
		r.prompt(prompt)

		stats := decode[struct {
			Tokens transcript.Usage
			Cost   float64
		}](s, marshal(r.send(object{"type": "get_session_stats"})))
		stats.Tokens.Cost = stats.Cost
		return r.session(), stats.Tokens
	}

	s.sh(a.startScript(prompt, "turn.json"))
	root := s.started(a, "turn.json")
	switch program {
	case "opencode", "kilo":
		return root, s.totalInDatabase(program, a.release == opencode2.release)
	case "copilot":
		return root, s.totalIn(s.sh("grep session.shutdown ~/.copilot/session-state/*/events.jsonl"))
	default:
		return root, s.totalIn(s.sh("tail -n 1 ~/turn.json"))
	}
}

// totalIn reads the message with which an agent ends.
func (s *sandbox) totalIn(text string) (total transcript.Usage) {
	type counts struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	}
	type ofModel struct{ InputTokens, OutputTokens int64 }
	type ending struct {
		// Claude Code
		ModelUsage map[string]ofModel
		Cost       float64 `json:"total_cost_usd"`
		// Copilot CLI
		Data struct {
			ModelMetrics map[string]struct{ Usage ofModel }
		}
		// Gemini CLI, and Qwen Code
		Stats struct {
			counts
			Models map[string]struct {
				Tokens struct{ Prompt, Candidates int64 }
			}
		}
		// Codex
		Usage counts
	}

	if !strings.HasPrefix(text, "[") {
		text = "[" + text + "]"
	}
	messages := decode[[]ending](s, text)
	last := messages[len(messages)-1]

	add := func(input, output int64) { total = total.Add(transcript.Usage{Input: input, Output: output}) }
	add(last.Stats.Input, last.Stats.Output)
	for _, model := range last.Stats.Models {
		add(model.Tokens.Prompt, model.Tokens.Candidates)
	}
	for _, model := range last.ModelUsage {
		add(model.InputTokens, model.OutputTokens)
	}
	for _, model := range last.Data.ModelMetrics {
		add(model.Usage.InputTokens, model.Usage.OutputTokens)
	}
	if total.Input == 0 {
		add(last.Usage.Input, last.Usage.Output)
	}

	total.Cost = last.Cost
	return total
}

// totalInDatabase sums the columns from which opencode and Kilo show their totals.
func (s *sandbox) totalInDatabase(program string, isV2 bool) (total transcript.Usage) {
	s.t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(s.home, ".local/share", program, program+".db"))
	if err != nil {
		s.t.Fatal(err)
	}
	defer db.Close()

	query := "SELECT sum(tokens_input), sum(tokens_output), sum(cost) FROM session"
	if isV2 {
		query += "_v2"
	}
	if err := db.QueryRow(query).Scan(&total.Input, &total.Output, &total.Cost); err != nil {
		s.t.Fatal(err)
	}
	return total
}
