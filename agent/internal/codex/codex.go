// Package codex is the agent Codex, which calls a session a thread and its transcript a rollout.
package codex

import (
	"context"
	"os"
	"path/filepath"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/spec"
	"provenance/trailer"
)

// New returns Codex. An extra store is its own when it is laid out like ~/.codex, or is such a directory's "sessions".
// Codex deletes no transcript: it archives and compresses, and both kinds of file are read.
func New(extraStores []string) spec.Agent {
	home := disk.Home("CODEX_HOME", ".codex")
	a := &source{homes: []string{home}}
	for _, extra := range extraStores {
		if name := filepath.Base(extra); name == liveDir || name == archiveDir {
			extra = filepath.Dir(filepath.Clean(extra))
		}
		a.homes = append(a.homes, extra)
	}

	return spec.Agent{
		Source: a,
		Stores: a.stores,
		Files:  filesOf,

		Identify:  a.identify,
		Variables: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		Signs: trailer.Signs{
			Product:   "Codex",
			Addresses: []string{"noreply@openai.com", "codex@openai.com"},
			Accounts:  []string{"openai-codex[bot]", "chatgpt-codex-connector[bot]"},
			Footers:   []string{"generated with [codex]", "generated with codex"},
			Links:     []string{"https://chatgpt.com/codex/tasks/"},
		},

		Resume: spec.WithID("codex", "resume"),
		Fork:   spec.WithID("codex", "fork"),
		Prompt: spec.After(),
		Start:  []string{"codex"},
		Skills: disk.Under(home, "skills"),
	}
}

// identify trusts Codex's own variable for the root. Older releases publish only the running
// thread, whose header leads to the root.
func (a *source) identify(context.Context) (rootID string, marked bool) {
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

// filesOf has none for a thread whose history is in another rollout, since it cannot be read from its own alone.
func filesOf(path string) []string {
	if h, err := readHeader(path); err == nil && (h.Base.End > 0 || followsRevert(path)) {
		return nil
	}
	return []string{path}
}
