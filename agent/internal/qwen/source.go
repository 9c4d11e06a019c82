package qwen

import (
	"path/filepath"
	"slices"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/genai"
	"provenance/internal/base/files"
	"provenance/trailer"
)

// A project holds:
//
//	chats/<id>.jsonl                            a root
//	chats/archive/<id>.jsonl                    a root that the user archived
//	subagents/<id>/agent-<agent id>.jsonl       its subagents, whatever their depth
//	subagents/<id>/agent-<agent id>.meta.json   their parents and names
const subagentsDir = "subagents"

var rootDirs = []string{genai.Chats, genai.Chats + "/archive"}

// place is what a transcript's path says of it.
type place struct {
	rootID string
	// agentID is Qwen Code's own id for a subagent, and empty for a root.
	agentID string
}

// placeOf is false for a file that is no session's transcript.
func placeOf(path string) (place, bool) {
	stem, _ := disk.Stem(path)
	if agentID, isSubagent := strings.CutPrefix(filepath.Base(stem), "agent-"); isSubagent {
		rootID, ok := trailer.ParseID(filepath.Base(filepath.Dir(stem)))
		return place{rootID: rootID, agentID: agentID}, ok
	}

	rootID, ok := trailer.ParseID(filepath.Base(stem))
	return place{rootID: rootID}, ok
}

func isTranscript(path string) bool {
	_, ok := placeOf(path)
	return ok
}

// metaFile is empty for a root.
func metaFile(path string) string {
	if place, _ := placeOf(path); place.agentID == "" {
		return ""
	}
	stem, _ := disk.Stem(path)
	return stem + ".meta.json"
}

// placesOf finds a root by its file's name, in any project.
func placesOf(stores []string, id string) ([]string, error) {
	if _, ok := trailer.ParseID(id); !ok {
		return nil, nil
	}

	spelled := func(id string) ([]string, error) {
		names := []string{filepath.Join(subagentsDir, id)}
		for _, dir := range rootDirs {
			names = append(names, filepath.Join(dir, id+".jsonl"))
		}
		return genai.InProjects(stores, names...)
	}

	places, err := spelled(id)
	if slices.ContainsFunc(places, files.Exists) {
		return places, err
	}
	return spelled(strings.ToUpper(id))
}
