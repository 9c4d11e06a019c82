// Package omp is the agents omp and pi, which share a transcript format and an extension API.
package omp

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/filesource"
	"provenance/agent/internal/spec"
	"provenance/hook"
	"provenance/sessionstore"
	"provenance/trailer"
)

//go:embed extension.ts
var extension []byte

// New returns omp. It also reads pi's transcripts where the two may share a directory.
func New(extraStores []string) spec.Agent {
	s := &store{agent: "omp", layout: sync.OnceValue(func() layout { return ompLayout(extraStores) })}

	omp := s.declare("--resume")
	omp.Signs = trailer.Signs{Product: "omp"}
	omp.Skills = disk.Under(disk.Home("", cmp.Or(os.Getenv("PI_CONFIG_DIR"), ".omp")), "agent/skills")
	omp.Identify = func(context.Context) (rootID string, marked bool) {
		path := os.Getenv("OMP_SESSION_FILE")
		if path == "" && os.Getenv("PI_CODING_AGENT") == "" {
			path = os.Getenv("PI_SESSION_FILE") // omp's Python eval passes on only this one
		}
		return rootOfFile(path), path != "" || os.Getenv("OMPCODE") != ""
	}
	return omp
}

// NewPi returns pi.
func NewPi() spec.Agent {
	s := &store{agent: "pi", layout: sync.OnceValue(piLayout)}

	pi := s.declare("--session")
	pi.Signs = trailer.Signs{Product: "pi", Addresses: []string{"noreply@pi.dev"}, Footers: []string{"generated-by: pi "}}
	pi.Skills = disk.Home("", ".pi/agent/skills")
	pi.Identify = func(context.Context) (rootID string, marked bool) {
		if os.Getenv("PI_CODING_AGENT") == "" {
			return "", false
		}
		return rootOfFile(os.Getenv("PI_SESSION_FILE")), true
	}
	return pi
}

// declare returns what the two agents have in common. Neither deletes a transcript: "omp gc" runs only by hand.
func (s *store) declare(resumeFlag string) spec.Agent {
	source := filesource.Source{Agent: s.agent, Places: s.places, PlacesOf: s.placesOf, Describe: s.describe, Read: events}

	return spec.Agent{
		Source: source,
		Stores: s.dirs,
		Files:  source.Files,

		Variables:  []string{"OMP_SESSION_FILE", "OMPCODE", "PI_SESSION_FILE", "PI_CODING_AGENT"},
		Extensions: s.extensions,

		Resume: func(root sessionstore.Session) []string { return s.commandFor(root, resumeFlag) },
		Fork:   func(root sessionstore.Session) []string { return s.commandFor(root, "--fork") },
		Prompt: spec.After(),
		Start:  []string{s.agent},
	}
}

// rootOfFile derives the root session from a transcript's path, since a subagent's own id leads nowhere.
func rootOfFile(path string) (id string) {
	if path != "" {
		id, _ = idOf(rootStem(stemOf(path)))
	}
	return id
}

// extensions puts the extension in every agent directory, since each profile loads only its own.
func (s *store) extensions() []hook.Extension {
	var extensions []hook.Extension
	for _, dir := range s.layout().agentDirs {
		extensions = append(extensions, hook.Extension{
			Path:      filepath.Join(dir, "extensions", "provenance.ts"),
			Content:   extension,
			Ignorable: s.agent == "omp",
		})
	}
	return extensions
}

// commandFor names the file, which works from any profile and for any store.
func (s *store) commandFor(root sessionstore.Session, flag string) []string {
	if filepath.Ext(root.Transcript) != ".jsonl" {
		return []string{s.agent, flag, root.ID}
	}

	command := []string{s.agent, flag, root.Transcript}
	// The profile holds the credentials and settings with which the session ran.
	if profile := s.layout().profileOf(root.Transcript); profile != "" {
		command = slices.Insert(command, 1, "--profile", profile)
	}
	return command
}
