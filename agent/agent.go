// Package agent lists the coding agents that provenance knows. Each is declared in one file of its own package
// under internal, in the form that internal/spec gives.
package agent

import (
	"cmp"
	"context"
	"slices"
	"time"

	"provenance/agent/internal/project"
	"provenance/agent/internal/spec"
	"provenance/hook"
	"provenance/sessionstore"
)

// Agent is everything that is particular to one coding agent. It is a [hook.Agent] and a [sessionstore.Source].
type Agent struct {
	sessionstore.Source
	spec     spec.Agent
	projects *project.Cache
}

// Load adds to the agent's own record what holds for every agent.
func (a Agent) Load(ctx context.Context, locator string) (sessionstore.Record, error) {
	record, err := a.Source.Load(ctx, locator)
	if err != nil {
		return record, err
	}

	if record.ProjectID == "" {
		record.ProjectID, record.Subpath = a.projects.Of(record.Location.Directory)
	}
	if record.ParentID != "" {
		record.Name = cmp.Or(record.Name, "subagent")
		record.Title = cmp.Or(record.Title, record.Name)
	}
	return record, nil
}

// Stores returns the directories or databases in which the agent has sessions on this machine.
func (a Agent) Stores() []string { return a.spec.Stores() }

// Files returns those from which a session can be read in another place, its transcript first. There may be none.
func (a Agent) Files(locator string) []string {
	if a.spec.Files == nil {
		return nil
	}
	return a.spec.Files(locator)
}

// Retention says, in a sentence, when the agent deletes transcripts by itself. It is empty if never.
func (a Agent) Retention() string { return a.retention().Sentence }

// Expiry returns when a root's transcript is due to go if it does not change, or zero.
func (a Agent) Expiry(root sessionstore.Session) time.Time {
	if expiry := a.retention().Expiry; expiry != nil {
		return expiry(root)
	}
	return time.Time{}
}

func (a Agent) retention() spec.Retention {
	if a.spec.Retention == nil {
		return spec.Retention{}
	}
	return a.spec.Retention()
}

// Identify implements [hook.Agent]. An agent that is [Agent.Unstamped] never marks a commit.
func (a Agent) Identify(ctx context.Context) (rootID string, marked bool) {
	if a.spec.Identify == nil {
		return "", false
	}
	return a.spec.Identify(ctx)
}

// Variables are those without which Identify finds nothing.
func (a Agent) Variables() []string { return a.spec.Variables }

// Extensions implements [hook.Agent].
func (a Agent) Extensions() []hook.Extension {
	if a.spec.Extensions == nil {
		return nil
	}
	return a.spec.Extensions()
}

// Unstamped says why the agent's commits get no trailer, and how they are traced instead. It is empty if they get one.
func (a Agent) Unstamped() string { return a.spec.Unstamped }

// Skills returns the directory from which the agent loads the user's skills, each as NAME/SKILL.md.
// It need not exist, and is empty if there is no home directory.
func (a Agent) Skills() string { return a.spec.Skills }

// ResumeCommand returns the command that continues a root session, when run in its directory.
func (a Agent) ResumeCommand(root sessionstore.Session) []string { return a.spec.Resume(root) }

// ForkCommand is ResumeCommand for a new root that starts with the history of the old. It is nil if there is none.
func (a Agent) ForkCommand(root sessionstore.Session) []string {
	if a.spec.Fork == nil {
		return nil
	}
	return a.spec.Fork(root)
}

// PromptArguments returns what to append to either command to give a first message, which must start with a letter.
// It is nil if the agent takes none.
func (a Agent) PromptArguments(prompt string) []string {
	if a.spec.Prompt == nil {
		return nil
	}
	return a.spec.Prompt(prompt)
}

// StartCommand returns the command for a new session with a first message, which must start with a letter.
func (a Agent) StartCommand(prompt string) []string {
	return append(slices.Clone(a.spec.Start), prompt)
}

// Sources returns the agents as the sources of a store.
func Sources(agents []Agent) []sessionstore.Source {
	sources := make([]sessionstore.Source, len(agents))
	for i, agent := range agents {
		sources[i] = agent
	}
	return sources
}
