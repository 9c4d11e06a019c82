package opencode

import (
	"cmp"
	"slices"

	"provenance/agent/internal/jsonl"
	"provenance/transcript"
)

// message has the fields of both generations. Where they spell one thing differently, 1.x's comes first.
type message struct {
	// Role is a column in 2.x, which has more of them than "user" and "assistant".
	Role    string `json:"role"`
	Time    span   `json:"time"`
	Text    string `json:"text"`
	Content []part `json:"content"`

	ModelID string `json:"modelID"`
	Model   struct {
		ID string `json:"id"`
	} `json:"model"`
	Cost   float64 `json:"cost"`
	Tokens tokens  `json:"tokens"`
	Error  struct {
		Name string `json:"name"`
		Data struct {
			Message string `json:"message"`
		} `json:"data"`
		Message string `json:"message"`
	} `json:"error"`

	// Mode is "compaction" where Summary would hold the text.
	Mode    string    `json:"mode"`
	Summary jsonl.Raw `json:"summary"`

	Path struct {
		Directory string `json:"cwd"`
	} `json:"path"`
	Location location `json:"location"`
	Previous struct {
		Location location `json:"location"`
	} `json:"previous"`

	// These belong to a command that the user typed.
	Command string    `json:"command"`
	Status  string    `json:"status"`
	Exit    jsonl.Raw `json:"exit"`
	Output  struct {
		Output string `json:"output"`
	} `json:"output"`

	// Metadata belongs to the notice that a command in the background has ended.
	Metadata ending `json:"metadata"`

	damage error
	// unknown is set if a message of this type is not understood, and may hide work.
	unknown error
}

// ending says how a command ended, or that it is still running.
type ending struct {
	Exit    jsonl.Raw `json:"exit"`
	Timeout jsonl.Raw `json:"timeout"`
	ShellID string    `json:"shellID"`
	Status  jsonl.Raw `json:"status"`
	// ProcessID is Kilo's name for a job.
	ProcessID string `json:"processID"`
}

type location struct {
	Directory string `json:"directory"`
}

type span struct {
	Start     jsonl.Millis `json:"start"`
	End       jsonl.Millis `json:"end"`
	Created   jsonl.Millis `json:"created"`
	Ran       jsonl.Millis `json:"ran"`
	Completed jsonl.Millis `json:"completed"`
}

type tokens struct {
	Input     int64 `json:"input"`
	Output    int64 `json:"output"`
	Reasoning int64 `json:"reasoning"`
	Cache     struct {
		Read  int64 `json:"read"`
		Write int64 `json:"write"`
	} `json:"cache"`
}

// usage prefers the steps of 1.x to their message, which has only the last step's tokens.
// Kilo also adds to a message what the subagents that it started have cost.
func (m *message) usage() transcript.Usage {
	var steps transcript.Usage
	for _, p := range m.Content {
		if p.Type == "step-finish" {
			steps = steps.Add(p.Tokens.usage(p.Cost))
		}
	}
	return cmp.Or(steps, m.Tokens.usage(m.Cost))
}

func (t tokens) usage(cost float64) transcript.Usage {
	return transcript.Usage{
		Input: t.Input, Output: t.Output + t.Reasoning, CacheRead: t.Cache.Read, CacheWrite: t.Cache.Write, Cost: cost,
	}
}

// part is a block of a message.
type part struct {
	Type      string `json:"type"`
	Text      string `json:"text"`
	Synthetic bool   `json:"synthetic"`
	// Prompt is a task that the user gave straight to a subagent.
	Prompt string `json:"prompt"`
	Time   span   `json:"time"`

	// These belong to the end of a step.
	Cost   float64 `json:"cost"`
	Tokens tokens  `json:"tokens"`

	Tool   string `json:"tool"`
	Name   string `json:"name"`
	CallID string `json:"callID"`
	ID     string `json:"id"`
	State  struct {
		Status   string     `json:"status"`
		Input    jsonl.Raw  `json:"input"`
		Output   string     `json:"output"`
		Content  jsonl.Text `json:"content"`
		Error    jsonl.Raw  `json:"error"`
		Time     span       `json:"time"`
		Metadata ending     `json:"metadata"`
	} `json:"state"`

	// stored is when the part's own row was made, if it has one.
	stored jsonl.Millis
	damage error
}

// isContent is false for the parts in which 1.x keeps its books, and which 2.x does not import.
func (p *part) isContent() bool {
	isUnknown := p.damage != nil && !slices.Contains(knownParts, p.Type)
	return p.Type == "text" || p.Type == "reasoning" || p.Type == "tool" || isUnknown
}
