// Package copilot is the agent GitHub Copilot CLI, which keeps a root and all its subagents in one log.
package copilot

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/project"
	"provenance/hook"
	"provenance/internal/base/files"
	"provenance/sessionstore"
	"provenance/trailer"
)

// Agent is Copilot CLI.
type Agent struct {
	// home is empty when there is no home directory.
	home        string
	extraStores []string
	projects    project.Cache
}

// New returns Copilot CLI. An extra store is its own when it is, or has, a directory "session-state".
func New(extraStores []string) *Agent {
	return &Agent{home: disk.Home("COPILOT_HOME", ".copilot"), extraStores: extraStores}
}

// Name is "copilot". That gives the key of the trailer which Copilot itself may have the model write.
func (a *Agent) Name() string { return "copilot" }

// Identify returns the root's id. A subagent's commands get an id of its own, and when its root
// cannot be told, that id is returned: the log leads from it to the root later.
func (a *Agent) Identify(context.Context) (rootID string, marked bool) {
	session := os.Getenv("COPILOT_AGENT_SESSION_ID")
	if session == "" {
		return "", os.Getenv("COPILOT_CLI") != ""
	}

	id, ok := trailer.ParseID(session)
	if !ok {
		return "", true
	}

	hasDirectory := func(store string) bool { return files.Exists(filepath.Join(store, id)) }
	if slices.ContainsFunc(a.Stores(), hasDirectory) {
		return id, true
	}
	return cmp.Or(sessionHeldByAncestor(), id), true
}

// Variables are those without which Identify finds nothing.
func (a *Agent) Variables() []string { return []string{"COPILOT_AGENT_SESSION_ID", "COPILOT_CLI"} }

// Extensions is empty: Copilot publishes its session by itself.
func (a *Agent) Extensions() []hook.Extension { return nil }

// Stores returns the "session-state" directories that exist.
func (a *Agent) Stores() []string {
	return disk.Stores("session-state", append([]string{a.home}, a.extraStores...)...)
}

// Retention is empty: Copilot keeps a session until the user deletes it.
func (a *Agent) Retention() string { return "" }

// ResumeCommand finds the session from any directory.
func (a *Agent) ResumeCommand(root sessionstore.Session) []string {
	return []string{"copilot", "--resume", root.ID}
}

// PromptArguments uses the option that stays interactive, as --prompt does not.
func (a *Agent) PromptArguments(prompt string) []string { return []string{"--interactive", prompt} }

// Files returns a root's log for the archive. A subagent has no file of its own.
func (a *Agent) Files(locator string) []string {
	if _, agentID := splitLocator(locator); agentID != "" {
		return nil
	}
	return []string{locator}
}
