package qwen

import (
	"context"
	"iter"
	"path/filepath"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/genai"
	"provenance/sessionstore"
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

func metaFile(path string) string {
	stem, _ := disk.Stem(path)
	return stem + ".meta.json"
}

// Scan yields every transcript in the stores.
func (a *Agent) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		projects, err := genai.Projects(a.Stores()...)
		if err != nil && !yield(sessionstore.Entry{}, err) {
			return
		}

		var dirs []string
		for _, project := range projects {
			dirs = append(dirs, filepath.Join(project, genai.Chats), filepath.Join(project, subagentsDir))
		}
		walk(ctx, dirs...)(yield)
	}
}

// walk adds a subagent's metadata to its version, since that file may be written after the transcript.
func walk(ctx context.Context, dirs ...string) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for entry, err := range disk.Walk(ctx, dirs...) {
			place, isSession := placeOf(entry.Locator)
			if err == nil && !isSession {
				continue
			}

			if place.agentID != "" {
				meta, _ := disk.Stat(metaFile(entry.Locator)) // a subagent can do without
				entry.Version += meta.Version
			}
			if !yield(entry, err) {
				return
			}
		}
	}
}

// Tree finds a root by its file's name, in any project.
func (a *Agent) Tree(ctx context.Context, id, _ string) ([]sessionstore.Entry, error) {
	if _, ok := trailer.ParseID(id); !ok {
		return nil, nil
	}
	projects, err := genai.Projects(a.Stores()...)
	if err != nil {
		return nil, err
	}

	var tree []sessionstore.Entry
	for _, project := range projects {
		entries, err := treeIn(ctx, project, id)
		if err == nil && len(entries) == 0 {
			entries, err = treeIn(ctx, project, strings.ToUpper(id))
		}
		if err != nil {
			return nil, err
		}
		tree = append(tree, entries...)
	}
	return tree, nil
}

func treeIn(ctx context.Context, project, id string) ([]sessionstore.Entry, error) {
	tree, err := disk.Collect(walk(ctx, filepath.Join(project, subagentsDir, id)))
	for _, dir := range rootDirs {
		if root, err := disk.Stat(filepath.Join(project, dir, id+".jsonl")); err == nil {
			tree = append(tree, root)
		}
	}
	return tree, err
}
