// Package codex is the agent Codex, which calls a session a thread and its transcript a rollout.
package codex

import (
	"context"
	"os"
	"path/filepath"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/project"
	"provenance/hook"
	"provenance/sessionstore"
	"provenance/trailer"
)

// Agent is Codex.
type Agent struct {
	// homes are the directories that are laid out like ~/.codex.
	homes    []string
	projects project.Cache
}

// New returns Codex. An extra store is its own when it is laid out like ~/.codex, or is such a directory's "sessions".
func New(extraStores []string) *Agent {
	var homes []string
	if home := disk.Home("CODEX_HOME", ".codex"); home != "" {
		homes = append(homes, home)
	}

	for _, store := range extraStores {
		if name := filepath.Base(store); name == liveDir || name == archiveDir {
			store = filepath.Dir(filepath.Clean(store))
		}
		homes = append(homes, store)
	}
	return &Agent{homes: homes}
}

// Name is "codex".
func (a *Agent) Name() string { return "codex" }

// Identify trusts Codex's own variable for the root. Older releases publish only the running
// thread, whose header leads to the root.
func (a *Agent) Identify(context.Context) (rootID string, marked bool) {
	if session := os.Getenv("CODEX_SESSION_ID"); session != "" {
		rootID, _ = trailer.ParseID(session)
		return rootID, true
	}

	thread := os.Getenv("CODEX_THREAD_ID")
	if thread == "" {
		return "", false
	}
	id, ok := trailer.ParseID(thread)
	if !ok {
		return "", true
	}

	if h, err := readHeader(a.find(id)); err == nil {
		if rootID, err := a.rootOf(h); err == nil {
			return rootID, true
		}
	}
	return id, true
}

// Variables are those without which Identify finds nothing.
func (a *Agent) Variables() []string { return []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"} }

// Extensions is empty: Codex publishes its session by itself.
func (a *Agent) Extensions() []hook.Extension { return nil }

// Stores returns the directories of live and of archived rollouts that exist.
func (a *Agent) Stores() []string { return append(a.dirs(liveDir), a.dirs(archiveDir)...) }

func (a *Agent) dirs(name string) []string {
	var dirs []string
	for _, home := range a.homes {
		dirs = append(dirs, filepath.Join(home, name))
	}
	return disk.Existing(dirs...)
}

// Retention is empty: Codex archives and compresses, and both kinds of file are read.
func (a *Agent) Retention() string { return "" }

// ResumeCommand opens the thread in Codex's terminal interface.
func (a *Agent) ResumeCommand(root sessionstore.Session) []string {
	return []string{"codex", "resume", root.ID}
}

// ForkCommand starts a new thread from the root's history.
func (a *Agent) ForkCommand(root sessionstore.Session) []string {
	return []string{"codex", "fork", root.ID}
}

// PromptArguments is the prompt itself.
func (a *Agent) PromptArguments(prompt string) []string { return []string{prompt} }

// Files returns what the archive must copy of a session. A thread whose history is in another
// rollout cannot be read from its own alone, and so has none.
func (a *Agent) Files(path string) []string {
	if h, err := readHeader(path); err == nil && (h.Base.End > 0 || followsRevert(path)) {
		return nil
	}
	return []string{path}
}
