// Package qwen is the agent Qwen Code. Its messages are those of Gemini CLI, in files much like Claude Code's.
package qwen

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/genai"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/project"
	"provenance/hook"
	"provenance/sessionstore"
	"provenance/trailer"
)

// Agent is Qwen Code.
type Agent struct {
	// home is empty when there is no home directory.
	home string
	// places are the directories that may be, or have, a store.
	places   []string
	projects project.Cache
}

// New returns Qwen Code. An extra store is its own when it is, or has, a directory "projects" with chats.
func New(extraStores []string) *Agent {
	home := disk.Home("QWEN_HOME", ".qwen")
	return &Agent{home: home, places: append([]string{home, os.Getenv("QWEN_RUNTIME_DIR")}, extraStores...)}
}

// Name is "qwen".
func (a *Agent) Name() string { return "qwen" }

// Identify trusts Qwen Code's own variable, which names the root in a subagent too.
func (a *Agent) Identify(context.Context) (rootID string, marked bool) {
	session := os.Getenv("QWEN_CODE_SESSION_ID")
	if session == "" {
		return "", os.Getenv("QWEN_CODE") != ""
	}

	rootID, _ = trailer.ParseID(session)
	return rootID, true
}

// Variables are those without which Identify finds nothing.
func (a *Agent) Variables() []string { return []string{"QWEN_CODE_SESSION_ID", "QWEN_CODE"} }

// Extensions is empty: Qwen Code publishes its session by itself.
func (a *Agent) Extensions() []hook.Extension { return nil }

// Stores returns the "projects" directories that exist.
func (a *Agent) Stores() []string { return genai.Stores("projects", a.places...) }

// Retention is about subagents only: a root stays until the user deletes it.
func (a *Agent) Retention() string {
	var settings struct {
		General struct {
			Days int `json:"cleanupPeriodDays"`
		} `json:"general"`
	}
	settings.General.Days = 30
	if a.home != "" {
		// Settings that cannot be read leave the default.
		_ = jsonl.ReadFile(filepath.Join(a.home, "settings.json"), &settings)
	}

	const sentence = "Qwen Code deletes subagents' transcripts after %d days (its setting general.cleanupPeriodDays)."
	return fmt.Sprintf(sentence, settings.General.Days)
}

// ResumeCommand finds the session only when it is run in the session's directory.
func (a *Agent) ResumeCommand(root sessionstore.Session) []string {
	return []string{"qwen", "--resume", root.ID}
}

// ForkCommand resumes under a new id.
func (a *Agent) ForkCommand(root sessionstore.Session) []string {
	return append(a.ResumeCommand(root), "--fork-session")
}

// PromptArguments uses the option that stays interactive, as --prompt does not.
func (a *Agent) PromptArguments(prompt string) []string {
	return []string{"--prompt-interactive", prompt}
}

// Files returns what the archive must copy of a session: its transcript, and a subagent's metadata.
func (a *Agent) Files(path string) []string {
	if place, _ := placeOf(path); place.agentID != "" {
		return []string{path, metaFile(path)}
	}
	return []string{path}
}
