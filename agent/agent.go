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

// Prompter is an [Agent] that can be given its first message on the command line.
type Prompter interface {
	// PromptArguments returns what to append to the command that resumes or forks a session. The agent must stay
	// interactive, with its permission prompts on. The prompt starts with a letter, so it cannot pass for an option.
	PromptArguments(prompt string) []string
}

// Forker is an [Agent] that can go on in a copy of a session.
type Forker interface {
	// ForkCommand is ResumeCommand for a new root that starts with the history of the old.
	ForkCommand(root sessionstore.Session) []string
}

// Unstamped is an [Agent] whose commits cannot be given a trailer.
type Unstamped interface {
	// WhyUnstamped gives the cause in a sentence or two, and how the commits are traced instead.
	WhyUnstamped() string
}

// Sources returns the agents as the sources of a store.
func Sources(agents []Agent) []sessionstore.Source {
	sources := make([]sessionstore.Source, len(agents))
	for i, agent := range agents {
		sources[i] = agent
	}
	return sources
}
