package agent

import (
	"provenance/agent/internal/omp"
)

// All returns every agent, set up from the environment. It touches no file. extraStores are
// further directories to search, each laid out as one of the agents lays out its own.
func All(extraStores ...string) []Agent {
	return []Agent{
		omp.New(extraStores),
		omp.NewPi(),
	}
}
