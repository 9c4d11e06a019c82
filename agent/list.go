package agent

import (
	"provenance/agent/internal/claudecode"
	"provenance/agent/internal/codex"
	"provenance/agent/internal/copilot"
	"provenance/agent/internal/gemini"
	"provenance/agent/internal/omp"
	"provenance/agent/internal/opencode"
	"provenance/agent/internal/qwen"
)

// All returns every agent, set up from the environment. It touches no file. extraStores are
// further directories to search, each laid out as one of the agents lays out its own.
func All(extraStores ...string) []Agent {
	return []Agent{
		omp.New(extraStores),
		omp.NewPi(),
		opencode.New(extraStores),
		claudecode.New(extraStores),
		codex.New(extraStores),
		copilot.New(extraStores),
		qwen.New(extraStores),
		opencode.NewKilo(extraStores),
		gemini.New(extraStores),
	}
}
