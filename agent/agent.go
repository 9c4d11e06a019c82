// Package agent lists the coding agents that provenance knows.
package agent

import (
	"provenance/hook"
	"provenance/sessionstore"
)

// Agent is everything that is particular to one coding agent.
type Agent interface {
	hook.Agent
	sessionstore.Source
	// Stores returns the directories or databases in which the agent has sessions on this machine.
	Stores() []string
	// Retention says, in a sentence, when the agent deletes transcripts by itself. It is empty if never.
	Retention() string
	// ResumeCommand returns the command that continues a root session, when run in its directory.
	ResumeCommand(root sessionstore.Session) []string
}

// Sources returns the agents as the sources of a store.
func Sources(agents []Agent) []sessionstore.Source {
	sources := make([]sessionstore.Source, len(agents))
	for i, agent := range agents {
		sources[i] = agent
	}
	return sources
}
