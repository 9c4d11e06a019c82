package claudecode

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"provenance/agent/internal/disk"
	"provenance/trailer"
)

// A directory of projects holds:
//
//	<slug>/<id>.jsonl                                   a root
//	<slug>/<id>/subagents/**/agent-<agent id>.jsonl     its subagents, whatever their depth
//	<slug>/<id>/subagents/**/agent-<agent id>.meta.json their parents and names
//	<slug>/agent-<agent id>.jsonl                       a subagent, as Claude Code 2.0 filed it

const subagentsDir = string(filepath.Separator) + "subagents" + string(filepath.Separator)

func stemOf(path string) string {
	stem, _ := disk.Stem(path)
	return stem
}

// metaFile is empty for a root.
func metaFile(path string) string {
	if _, isSubagent := agentInName(path); !isSubagent {
		return ""
	}
	return stemOf(path) + ".meta.json"
}

// agentInName returns Claude Code's own id for the subagent whose transcript is at path.
func agentInName(path string) (string, bool) {
	return strings.CutPrefix(filepath.Base(stemOf(path)), "agent-")
}

// rootInPath returns the id of the root whose transcript is path, or whose subagents directory holds it.
func rootInPath(path string) (string, bool) {
	stem := stemOf(path)
	if at := strings.LastIndex(stem, subagentsDir); at >= 0 {
		if _, isSubagent := agentInName(path); isSubagent {
			stem = stem[:at]
		}
	}
	return trailer.ParseID(filepath.Base(stem))
}

// isQwens tells the transcripts of Qwen Code, which also has a directory of projects, and so may share an extra store.
func isQwens(path string) bool {
	dir := filepath.Dir(path)
	parent := filepath.Base(filepath.Dir(dir))
	_, isNamedByID := trailer.ParseID(filepath.Base(dir))

	isRoot := filepath.Base(dir) == "chats" || (parent == "chats" && filepath.Base(dir) == "archive")
	isSubagent := parent == "subagents" && isNamedByID
	return isRoot || isSubagent
}

func isTranscript(path string) bool {
	_, isSubagent := agentInName(path)
	_, hasRoot := rootInPath(path)
	return (isSubagent || hasRoot) && !isQwens(path)
}

// store is the directories of projects, with what has been learned of how their transcripts relate.
type store struct {
	homes     []string
	originals originals
	teams     teams
	lastOwner atomic.Pointer[placedHead]
}

func (s *store) dirs() []string { return disk.Stores("projects", s.homes...) }

// placesOf finds a root by its file's name, in any project: a slug is never computed.
func (s *store) placesOf(id, _ string) ([]string, error) {
	// The ids of omp and Codex are UUIDs too, but of version 7.
	if len(id) != len("00000000-0000-4000-8000-000000000000") || id[14] == '7' {
		return nil, nil
	}

	roots, err := disk.Named(s.dirs(), id+".jsonl", strings.ToUpper(id)+".jsonl")
	var places []string
	for _, root := range roots {
		places = append(places, subagentsBeside(root, id)...)
		for _, member := range append(s.teams.teammatesOf(root), root) {
			places = append(places, filepath.Join(stemOf(member), "subagents"), member)
		}
	}
	return places, err
}

// subagentsBeside returns the subagents of a root that Claude Code 2.0 wrote. Only their rows say whose they are.
func subagentsBeside(root, id string) []string {
	// Load reports a transcript that cannot be read, and Scan a directory.
	if !strings.HasPrefix(headOf(root).first.Version, "2.0.") {
		return nil
	}
	siblings, _ := os.ReadDir(filepath.Dir(root))

	var subagents []string
	for _, sibling := range siblings {
		path := filepath.Join(filepath.Dir(root), sibling.Name())
		_, isSubagent := agentInName(path)
		if isSubagent && filepath.Ext(path) == ".jsonl" && strings.EqualFold(headOf(path).first.SessionID, id) {
			subagents = append(subagents, path)
		}
	}
	return subagents
}
