// Package copilot is the agent GitHub Copilot CLI, which keeps a root and all its subagents in one log.
package copilot

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/spec"
	"provenance/internal/base/files"
	"provenance/trailer"
)

// New returns Copilot CLI. An extra store is its own when it is, or has, a directory "session-state".
func New(extraStores []string) spec.Agent {
	home := disk.Home("COPILOT_HOME", ".copilot")
	a := &source{homes: append([]string{home}, extraStores...)}

	return spec.Agent{
		Source: a,
		Stores: a.stores,
		Files:  filesOf,

		Identify:  a.identify,
		Variables: []string{"COPILOT_AGENT_SESSION_ID", "COPILOT_CLI"},
		Signs: trailer.Signs{
			Product:   "Copilot",
			Addresses: []string{"copilot@github.com"},
			Accounts:  []string{"copilot", "copilot[bot]", "copilot-swe-agent[bot]"},
			Links:     []string{"agent-logs-url: https://github.com/"},
		},

		Resume: spec.WithID("copilot", "--resume"),
		Prompt: spec.After("--interactive"), // --prompt does not stay interactive
		Start:  []string{"copilot", "--interactive"},
		Skills: disk.Under(home, "skills"),
	}
}

// identify returns the root's id. A subagent's commands get an id of its own, and when its root
// cannot be told, that id is returned: the log leads from it to the root later.
func (a *source) identify(context.Context) (rootID string, marked bool) {
	session := os.Getenv("COPILOT_AGENT_SESSION_ID")
	if session == "" {
		return "", os.Getenv("COPILOT_CLI") != ""
	}

	id, ok := trailer.ParseID(session)
	if !ok {
		return "", true
	}

	hasDirectory := func(store string) bool { return files.Exists(filepath.Join(store, id)) }
	if slices.ContainsFunc(a.stores(), hasDirectory) {
		return id, true
	}
	return cmp.Or(sessionHeldByAncestor(), id), true
}

// filesOf returns a root's log. A subagent has no file of its own.
func filesOf(locator string) []string {
	if _, agentID := splitLocator(locator); agentID != "" {
		return nil
	}
	return []string{locator}
}
