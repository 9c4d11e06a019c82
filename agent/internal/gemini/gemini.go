// Package gemini is the agent Gemini CLI, whose commits cannot be stamped and are traced from its transcripts alone.
package gemini

import (
	"context"
	"path/filepath"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/genai"
	"provenance/agent/internal/project"
	"provenance/hook"
	"provenance/sessionstore"
)

// Agent is Gemini CLI.
type Agent struct {
	// home is empty when there is no home directory.
	home        string
	extraStores []string
	projects    project.Cache
}

// New returns Gemini CLI. An extra store is its own when it is, or has, a directory "tmp" with chats.
func New(extraStores []string) *Agent {
	a := &Agent{extraStores: extraStores}

	// The variable stands in for the user's home, and not for the agent's directory.
	if userHome := disk.Home("GEMINI_CLI_HOME", "."); userHome != "" {
		a.home = filepath.Join(userHome, ".gemini")
	}
	return a
}

// Name is "gemini".
func (a *Agent) Name() string { return "gemini" }

// Identify never marks a commit. That would draw a warning each time, about something that has no cure.
func (a *Agent) Identify(context.Context) (rootID string, marked bool) { return "", false }

// Variables is empty, as Identify reads none.
func (a *Agent) Variables() []string { return nil }

// WhyUnstamped is for `doctor`.
func (a *Agent) WhyUnstamped() string {
	return "Gemini CLI switches git's hook files off and names no session, so its commits get no trailer. " +
		"They are traced by evidence and edits in its transcripts."
}

// Extensions is empty: no hook would run to read what one published.
func (a *Agent) Extensions() []hook.Extension { return nil }

// Stores returns the "tmp" directories that exist.
func (a *Agent) Stores() []string {
	return genai.Stores("tmp", append([]string{a.home}, a.extraStores...)...)
}

// ResumeCommand finds the session only when it is run in the session's directory.
// No prompt can be added: --prompt-interactive goes to an empty chat, before the history is loaded.
func (a *Agent) ResumeCommand(root sessionstore.Session) []string {
	if root.Metadata.Alias != "" {
		return []string{"gemini", "--resume=" + root.Metadata.Alias} // it may start with a hyphen
	}
	return []string{"gemini", "--resume", root.ID}
}

// ForkCommand imports the transcript into a new session.
func (a *Agent) ForkCommand(root sessionstore.Session) []string {
	return []string{"gemini", "--session-file", root.Transcript}
}

// Files returns what the archive must copy of a session: its transcript, and the file that says where it ran.
func (a *Agent) Files(path string) []string { return []string{path, projectRootFile(path)} }
