package claudecode

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

type usage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
}

func (u usage) tokens() transcript.Usage {
	return transcript.Usage{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
}

// total is what one model has spent so far: in the root, in its subagents, and on side calls that leave no row.
type total struct {
	Input      int64 `json:"inputTokens"`
	Output     int64 `json:"outputTokens"`
	CacheRead  int64 `json:"cacheReadInputTokens"`
	CacheWrite int64 `json:"cacheCreationInputTokens"`
}

// accounts follows what a session has spent.
type accounts struct {
	// response is the id of the model's latest message, whose every row repeats its usage so far.
	response string
	counted  transcript.Usage
	byModel  toolcall.Tally
	// addSubagents adds their usage to a tally. It is nil once that is done.
	addSubagents func(toolcall.Tally)

	// cost is the running total at its last record.
	cost float64
	// inherited says that the next total includes what a fork's source spent.
	inherited bool
}

// spend returns what a row adds to its message's earlier rows.
func (a *accounts) spend(m *message) transcript.Usage {
	if m.ID == "" || m.ID != a.response {
		a.response = m.ID
		a.counted = transcript.Usage{}
	}

	tokens := m.Usage.tokens()
	for _, part := range m.Usage.Iterations {
		if part.Type == "advisor_message" || part.Type == "compaction" {
			tokens = tokens.Add(part.tokens())
		}
	}

	more := tokens.Beyond(a.counted)
	a.counted = a.counted.Add(more)
	a.byModel.Add(m.Model, more)
	return more
}

// readTotals turns the running totals, which have the only cost that Claude Code records, into their increase.
func (r *reader) readTotals(row *row) {
	r.copied = r.accounts.inherited
	r.accounts.inherited = false

	spent := row.TotalCost - r.accounts.cost
	if spent < 0 {
		spent = row.TotalCost // it counts afresh
	}
	r.accounts.cost = row.TotalCost
	if spent > 0 {
		r.add(transcript.Event{
			Kind:  transcript.Note,
			Text:  fmt.Sprintf("Cost so far, with subagents: $%.2f", row.TotalCost),
			Usage: transcript.Usage{Cost: spent},
		})
	}

	totals := toolcall.Tally{}
	for model, spent := range row.Totals {
		model, _, _ = strings.Cut(model, "[") // as in claude-opus-5-6[1m]
		totals.Add(model, usage(spent).tokens())
	}

	// Subagents are read only if the totals are more than this transcript explains.
	isExplained := totals.Sum().Beyond(r.accounts.byModel.Sum()) == transcript.Usage{}
	if !isExplained && r.accounts.addSubagents != nil {
		r.accounts.addSubagents(r.accounts.byModel)
		r.accounts.addSubagents = nil
	}
	for _, note := range r.accounts.byModel.RaiseTo(totals) {
		r.add(note)
	}
}

// addSubagentsUsage counts all that the subagents of a transcript have spent, also after a total was recorded.
// So side calls may be counted only at a later total, but nothing is counted twice.
func addSubagentsUsage(ctx context.Context, path string, tally toolcall.Tally) {
	for entry := range disk.Walk(ctx, filepath.Join(stemOf(path), "subagents")) {
		var model string
		for event := range jsonl.Events(ctx, entry.Locator, newReader(entry.Locator).reading) { // Load reports errors
			if model = cmp.Or(event.Model, model); !event.Copied {
				tally.Add(model, event.Usage)
			}
		}
	}
}
