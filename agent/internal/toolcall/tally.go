package toolcall

import (
	"maps"
	"slices"

	"provenance/transcript"
)

// SideCall is the note for tokens that belong to no step, such as those for a title.
func SideCall(purpose, model string, usage transcript.Usage) transcript.Event {
	return transcript.Event{Kind: transcript.Note, Text: "Tokens for " + purpose + ".", Model: model, Usage: usage}
}

// Tally is usage by model.
type Tally map[string]transcript.Usage

// Add counts more for a model.
func (t Tally) Add(model string, usage transcript.Usage) { t[model] = t[model].Add(usage) }

// Sum is the usage of all models.
func (t Tally) Sum() (sum transcript.Usage) {
	for _, usage := range t {
		sum = sum.Add(usage)
	}
	return sum
}

// RaiseTo brings what the steps have counted up to an agent's own totals. It returns a note for each model's rest.
func (t Tally) RaiseTo(totals Tally) []transcript.Event {
	// The totals may spell a model differently, so the sum sets the limit.
	left := totals.Sum().Beyond(t.Sum())

	var notes []transcript.Event
	for _, model := range slices.Sorted(maps.Keys(totals)) {
		rest := totals[model].Beyond(t[model])
		rest = rest.Sub(rest.Beyond(left))
		if rest == (transcript.Usage{}) {
			continue
		}

		t.Add(model, rest)
		left = left.Sub(rest)
		notes = append(notes, SideCall("the rest of the agent's own total", model, rest))
	}
	return notes
}
