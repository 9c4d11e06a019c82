// Package gemini is the agent Gemini CLI, whose commits cannot be stamped and are traced from its transcripts alone.
package gemini

import (
	"provenance/agent/internal/disk"
	"provenance/agent/internal/filesource"
	"provenance/agent/internal/genai"
	"provenance/agent/internal/spec"
	"provenance/sessionstore"
	"provenance/trailer"
)

// New returns Gemini CLI. An extra store is its own when it is, or has, a directory "tmp" with chats.
func New(extraStores []string) spec.Agent {
	// The variable stands in for the user's home, and not for the agent's directory.
	userHome := disk.Home("GEMINI_CLI_HOME", ".")
	home := disk.Under(userHome, ".gemini")
	sandboxed := disk.Under(userHome, ".cache/.gemini") // which it uses in the sandbox of macOS
	stores := func() []string { return genai.Stores("tmp", append([]string{home, sandboxed}, extraStores...)...) }

	source := filesource.Source{
		Agent:    "gemini",
		Places:   func() ([]string, error) { return genai.InProjects(stores(), genai.Chats) },
		PlacesOf: func(id, _ string) ([]string, error) { return placesOf(stores(), id) },
		SideFile: projectRootFile,
		Describe: describe,
		Read:     events,
	}

	return spec.Agent{
		Source:    source,
		Stores:    stores,
		Files:     source.Files,
		Retention: func() spec.Retention { return retentionIn(home) },

		Unstamped: "Gemini CLI switches git's hook files off and names no session, so its commits get no trailer. " +
			"They are traced by evidence and edits in its transcripts.",
		Signs: trailer.Signs{
			Product:  "Gemini CLI",
			Accounts: []string{"gemini-cli", "gemini-cli[bot]", "gemini-code-assist[bot]"},
		},

		// No prompt can be added: --prompt-interactive goes to an empty chat, before the history is loaded.
		Resume: resume,
		Start:  []string{"gemini", "--prompt-interactive"},
		Fork:   func(root sessionstore.Session) []string { return []string{"gemini", "--session-file", root.Transcript} },
		Skills: disk.Under(home, "skills"),
	}
}

func resume(root sessionstore.Session) []string {
	if root.Metadata.Alias != "" {
		return []string{"gemini", "--resume=" + root.Metadata.Alias} // it may start with a hyphen
	}
	return []string{"gemini", "--resume", root.ID}
}
