// Package opencode is the agent opencode, 1.x and 2.x, which keep their sessions in one SQLite database.
package opencode

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
	"provenance/trailer"
)

// How long to wait for a database that another process has locked.
const (
	commitPatience = 50 * time.Millisecond
	readPatience   = 2 * time.Second
)

// Agent is opencode.
type Agent struct {
	// dataDir and configDir are empty when there is no home directory.
	dataDir, configDir string
	chosenDatabase     string
	extraStores        []string
	connection         connection
}

// New returns opencode. An extra store is its own when it is a database, or a directory with an opencode.db.
func New(extraStores []string) *Agent {
	a := &Agent{
		dataDir:        xdgDir("XDG_DATA_HOME", ".local/share"),
		configDir:      xdgDir("XDG_CONFIG_HOME", ".config"),
		chosenDatabase: os.Getenv("OPENCODE_DB"),
		extraStores:    extraStores,
	}
	if a.chosenDatabase != "" && !filepath.IsAbs(a.chosenDatabase) {
		a.chosenDatabase = filepath.Join(a.dataDir, a.chosenDatabase)
	}
	return a
}

// xdgDir follows opencode, which uses these directories on every system.
func xdgDir(variable, underHome string) string {
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Join(dir, "opencode")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, underHome, "opencode")
	}
	return ""
}

// Name is "opencode".
func (a *Agent) Name() string { return "opencode" }

// Identify climbs from the running session to its root. When no database will say, it returns the
// session's own id, from which [Agent.Tree] climbs later.
func (a *Agent) Identify(ctx context.Context) (rootID string, marked bool) {
	session := os.Getenv("OPENCODE_SESSION_ID")
	if session == "" {
		return "", os.Getenv("OPENCODE") != ""
	}
	id, ok := trailer.ParseID(session)
	if !ok {
		return "", true
	}
	for _, path := range a.Stores() {
		db, err := open(ctx, path, commitPatience)
		if err != nil {
			continue
		}
		rootID, err = db.rootOf(ctx, id)
		if db.close(); err == nil {
			return rootID, true
		}
	}
	return id, true
}

// Variables are those without which Identify finds nothing.
func (a *Agent) Variables() []string { return []string{"OPENCODE_SESSION_ID", "OPENCODE"} }

// Stores returns the databases that exist: opencode.db, and opencode-<channel>.db of other release channels.
func (a *Agent) Stores() []string {
	databases := []string{a.chosenDatabase}
	for _, store := range append([]string{a.dataDir}, a.extraStores...) {
		if filepath.Ext(store) == ".db" {
			databases = append(databases, store)
		}
		entries, _ := os.ReadDir(store) // most users have no such directory
		for _, entry := range entries {
			if name := entry.Name(); name == "opencode.db" || strings.HasPrefix(name, "opencode-") && filepath.Ext(name) == ".db" {
				databases = append(databases, filepath.Join(store, name))
			}
		}
	}
	return jsonl.Existing(databases...)
}

// Retention is empty: opencode keeps a session until the user deletes it.
func (a *Agent) Retention() string { return "" }

// ResumeCommand is the same in both generations.
func (a *Agent) ResumeCommand(root sessionstore.Session) []string {
	return []string{"opencode", "--session", root.ID}
}

// ForkCommand works with 1.x. The terminal interface of 2.x has no such option, and says so.
func (a *Agent) ForkCommand(root sessionstore.Session) []string {
	return append(a.ResumeCommand(root), "--fork")
}

// PromptArguments names the prompt, since a bare argument is taken for a directory.
func (a *Agent) PromptArguments(prompt string) []string { return []string{"--prompt", prompt} }
