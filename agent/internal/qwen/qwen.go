// Package qwen is the agent Qwen Code. Its messages are those of Gemini CLI, in files much like Claude Code's.
package qwen

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/filesource"
	"provenance/agent/internal/genai"
	"provenance/agent/internal/settings"
	"provenance/agent/internal/spec"
	"provenance/trailer"
)

// New returns Qwen Code. An extra store is its own when it is, or has, a directory "projects" with chats.
func New(extraStores []string) spec.Agent {
	home := disk.Home("QWEN_HOME", ".qwen")
	homes := sync.OnceValue(func() []string {
		chosen := settings.Directories(home, ".qwen", func(s userSettings) string { return s.Advanced.RuntimeDir })
		return slices.Concat([]string{home, os.Getenv("QWEN_RUNTIME_DIR")}, chosen, extraStores)
	})
	stores := func() []string { return genai.Stores("projects", homes()...) }

	source := filesource.Source{
		Agent:    "qwen",
		Places:   func() ([]string, error) { return genai.InProjects(stores(), genai.Chats, subagentsDir) },
		PlacesOf: func(id, _ string) ([]string, error) { return placesOf(stores(), id) },
		Owns:     isTranscript,
		SideFile: metaFile,
		Describe: describe,
		Read:     events,
	}
	resume := spec.WithID("qwen", "--resume")

	return spec.Agent{
		Source:    source,
		Stores:    stores,
		Files:     source.Files,
		Retention: func() spec.Retention { return retentionIn(home) },

		Identify:  identify,
		Variables: []string{"QWEN_CODE_SESSION_ID", "QWEN_CODE"},
		Signs:     trailer.Signs{Product: "Qwen Code", Addresses: []string{"qwen-coder@alibabacloud.com"}},

		Resume: resume,
		Fork:   spec.Then(resume, "--fork-session"),
		Prompt: spec.After("--prompt-interactive"), // --prompt does not stay interactive
		Start:  []string{"qwen", "--prompt-interactive"},
		Skills: disk.Under(home, "skills"),
	}
}

// identify trusts Qwen Code's own variable, which names the root in a subagent too.
func identify(context.Context) (rootID string, marked bool) {
	session := os.Getenv("QWEN_CODE_SESSION_ID")
	if session == "" {
		return "", os.Getenv("QWEN_CODE") != ""
	}

	rootID, _ = trailer.ParseID(session)
	return rootID, true
}

type userSettings struct {
	General struct {
		Days int `json:"cleanupPeriodDays"`
	} `json:"general"`
	Advanced struct {
		RuntimeDir string `json:"runtimeOutputDir"`
	} `json:"advanced"`
}

// retentionIn is about subagents only: a root stays until the user deletes it.
func retentionIn(home string) spec.Retention {
	var chosen userSettings
	chosen.General.Days = 30
	settings.Read(home, &chosen)

	const sentence = "Qwen Code deletes subagents' transcripts after %d days (its setting general.cleanupPeriodDays)."
	return spec.Retention{Sentence: fmt.Sprintf(sentence, chosen.General.Days)}
}
