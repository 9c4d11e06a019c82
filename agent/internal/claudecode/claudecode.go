// Package claudecode is the agent Claude Code.
package claudecode

import (
	"context"
	"os"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/project"
	"provenance/hook"
	"provenance/sessionstore"
	"provenance/trailer"
)

// Agent is Claude Code.
type Agent struct {
	// configDir is empty when there is no home directory.
	configDir   string
	extraStores []string
	projects    project.Cache
	originals   originals
	teams       teams
}

// New returns Claude Code. An extra store is its own when it is, or has, a directory "projects".
func New(extraStores []string) *Agent {
	return &Agent{configDir: disk.Home("CLAUDE_CONFIG_DIR", ".claude"), extraStores: extraStores}
}

// Name is "claude-code".
func (a *Agent) Name() string { return "claude-code" }

// Identify trusts Claude Code's own variable, which names the root in a subagent too.
func (a *Agent) Identify(context.Context) (rootID string, marked bool) {
	session := os.Getenv("CLAUDE_CODE_SESSION_ID")
	if session == "" {
		// omp's shell sets CLAUDECODE as well.
		return "", os.Getenv("CLAUDECODE") != "" && os.Getenv("OMPCODE") == ""
	}

	rootID, _ = trailer.ParseID(session)
	return rootID, true
}

// Variables are those without which Identify finds nothing.
func (a *Agent) Variables() []string { return []string{"CLAUDE_CODE_SESSION_ID", "CLAUDECODE"} }

// Extensions is empty: Claude Code publishes its session by itself.
func (a *Agent) Extensions() []hook.Extension { return nil }

// Stores returns the "projects" directories that exist.
func (a *Agent) Stores() []string {
	return disk.Stores("projects", append([]string{a.configDir}, a.extraStores...)...)
}

// ResumeCommand finds the session only when it is run in the session's directory.
func (a *Agent) ResumeCommand(root sessionstore.Session) []string {
	return []string{"claude", "--resume", root.ID}
}

// ForkCommand resumes under a new id.
func (a *Agent) ForkCommand(root sessionstore.Session) []string {
	return append(a.ResumeCommand(root), "--fork-session")
}

// PromptArguments is the prompt itself.
func (a *Agent) PromptArguments(prompt string) []string { return []string{prompt} }

// Files returns what the archive must copy of a session: its transcript, and a subagent's metadata.
func (a *Agent) Files(path string) []string {
	if _, isSubagent := agentInName(path); isSubagent {
		return []string{path, metaFile(path)}
	}
	return []string{path}
}
