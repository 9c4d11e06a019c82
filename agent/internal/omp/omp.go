// Package omp is the agents omp and pi, which share a transcript format and an extension API.
package omp

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/project"
	"provenance/hook"
	"provenance/sessionstore"
)

//go:embed extension.ts
var extension []byte

// Agent is omp or pi.
type Agent struct {
	name string
	// sessionFile reads the environment for the path of a transcript, and for the agent's marker.
	sessionFile func() (path string, marked bool)
	resumeFlag  string
	layout      func() layout
	projects    project.Cache
	rootHeaders headerCache
}

// New returns omp. It also reads pi's transcripts where the two may share a directory.
func New(extraStores []string) *Agent {
	return &Agent{
		name:       "omp",
		resumeFlag: "--resume",
		layout:     sync.OnceValue(func() layout { return ompLayout(extraStores) }),
		sessionFile: func() (string, bool) {
			path := os.Getenv("OMP_SESSION_FILE")
			if path == "" && os.Getenv("PI_CODING_AGENT") == "" {
				path = os.Getenv("PI_SESSION_FILE") // omp's Python eval passes on only this one
			}
			return path, path != "" || os.Getenv("OMPCODE") != ""
		},
	}
}

// NewPi returns pi.
func NewPi() *Agent {
	return &Agent{
		name:       "pi",
		resumeFlag: "--session",
		layout:     sync.OnceValue(piLayout),
		sessionFile: func() (string, bool) {
			if os.Getenv("PI_CODING_AGENT") == "" {
				return "", false
			}
			return os.Getenv("PI_SESSION_FILE"), true
		},
	}
}

// Name is "omp" or "pi".
func (a *Agent) Name() string { return a.name }

// Identify derives the root session from the transcript's path, since a subagent's own id leads nowhere.
func (a *Agent) Identify(context.Context) (rootID string, marked bool) {
	path, marked := a.sessionFile()
	if path == "" {
		return "", marked
	}
	rootID, _ = idOf(rootStem(stemOf(path)))
	return rootID, marked
}

// Variables are those without which Identify finds nothing.
func (a *Agent) Variables() []string {
	return []string{"OMP_SESSION_FILE", "OMPCODE", "PI_SESSION_FILE", "PI_CODING_AGENT"}
}

// Extensions puts the extension in every agent directory, since each profile loads only its own.
func (a *Agent) Extensions() []hook.Extension {
	var extensions []hook.Extension
	for _, dir := range a.layout().agentDirs {
		extensions = append(extensions, hook.Extension{
			Path:      filepath.Join(dir, "extensions", "provenance.ts"),
			Content:   extension,
			Ignorable: a.name == "omp",
		})
	}
	return extensions
}

// Stores returns the directories that exist and may hold transcripts.
func (a *Agent) Stores() []string { return disk.Existing(a.layout().stores...) }

// Retention is empty: "omp gc" runs only by hand, and its archive is read too.
func (a *Agent) Retention() string { return "" }

// ResumeCommand names the file, which works from any profile and for any store.
func (a *Agent) ResumeCommand(root sessionstore.Session) []string {
	return a.commandFor(root, a.resumeFlag)
}

// ForkCommand copies the file, and goes on in the copy.
func (a *Agent) ForkCommand(root sessionstore.Session) []string { return a.commandFor(root, "--fork") }

// PromptArguments is the prompt itself.
func (a *Agent) PromptArguments(prompt string) []string { return []string{prompt} }

// Files returns what the archive must copy of a session: its transcript alone.
func (a *Agent) Files(path string) []string { return []string{path} }

func (a *Agent) commandFor(root sessionstore.Session, flag string) []string {
	if filepath.Ext(root.Transcript) != ".jsonl" {
		return []string{a.name, flag, root.ID}
	}

	command := []string{a.name, flag, root.Transcript}
	// The profile holds the credentials and settings with which the session ran.
	if profile := a.layout().profileOf(root.Transcript); profile != "" {
		command = slices.Insert(command, 1, "--profile", profile)
	}
	return command
}
