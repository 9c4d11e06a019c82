// Package claudecode is the agent Claude Code.
package claudecode

import (
	"context"
	"os"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/filesource"
	"provenance/agent/internal/spec"
	"provenance/trailer"
)

// New returns Claude Code. An extra store is its own when it is, or has, a directory "projects".
func New(extraStores []string) spec.Agent {
	home := disk.Home("CLAUDE_CONFIG_DIR", ".claude")
	s := &store{homes: append([]string{home}, extraStores...)}
	source := filesource.Source{
		Agent:    "claude-code",
		Places:   func() ([]string, error) { return s.dirs(), nil },
		PlacesOf: s.placesOf,
		Owns:     isTranscript,
		SideFile: metaFile,
		Describe: s.describe,
		Read:     s.events,
	}
	resume := spec.WithID("claude", "--resume")

	return spec.Agent{
		Source:    source,
		Stores:    s.dirs,
		Files:     source.Files,
		Retention: func() spec.Retention { return retentionIn(home) },

		Identify:  identify,
		Variables: []string{"CLAUDE_CODE_SESSION_ID", "CLAUDECODE"},
		Signs: trailer.Signs{
			Product:   "Claude Code",
			Addresses: []string{"noreply@anthropic.com", "claude@anthropic.com"},
			Accounts:  []string{"claude[bot]", "anthropic-claude[bot]", "claude-code-action[bot]"},
			Footers:   []string{"generated with [claude code]", "generated with claude code"},
			Links:     []string{"claude-session: http", "https://claude.ai/code/session_"},
		},

		Resume: resume,
		Fork:   spec.Then(resume, "--fork-session"),
		Prompt: spec.After(),
		Start:  []string{"claude"},
		Skills: disk.Under(home, "skills"),
	}
}

// identify trusts Claude Code's own variable, which names the root in a subagent too.
func identify(context.Context) (rootID string, marked bool) {
	session := os.Getenv("CLAUDE_CODE_SESSION_ID")
	if session == "" {
		// omp's shell sets CLAUDECODE as well.
		return "", os.Getenv("CLAUDECODE") != "" && os.Getenv("OMPCODE") == ""
	}

	rootID, _ = trailer.ParseID(session)
	return rootID, true
}
