package claudecode

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/sessionstore"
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

func metaFile(path string) string { return stemOf(path) + ".meta.json" }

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

// Scan yields every transcript in the stores.
func (a *Agent) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return walk(ctx, a.Stores()...)
}

// walk adds a subagent's metadata to its version, since that file may be written after the transcript.
func walk(ctx context.Context, dirs ...string) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for entry, err := range disk.Walk(ctx, dirs...) {
			if err == nil && isQwens(entry.Locator) {
				continue
			}

			if _, isSubagent := agentInName(entry.Locator); isSubagent {
				meta, _ := disk.Stat(metaFile(entry.Locator)) // older releases write none
				entry.Version += meta.Version
			} else if _, isRoot := rootInPath(entry.Locator); !isRoot && err == nil {
				continue
			}
			if !yield(entry, err) {
				return
			}
		}
	}
}

// Tree finds a root by its file's name, in any project: a slug is never computed. It returns
// every copy of the session, of which the store keeps the fullest.
func (a *Agent) Tree(ctx context.Context, id, _ string) ([]sessionstore.Entry, error) {
	// The ids of omp and Codex are UUIDs too, but of version 7.
	if len(id) != len("00000000-0000-4000-8000-000000000000") || id[14] == '7' {
		return nil, nil
	}

	roots, err := disk.Named(a.Stores(), id+".jsonl", strings.ToUpper(id)+".jsonl")
	if err != nil {
		return nil, err
	}

	for _, root := range roots {
		for _, teammate := range a.teams.teammatesOf(root.Locator) {
			if entry, err := disk.Stat(teammate); err == nil {
				roots = append(roots, entry)
			}
		}
	}

	var tree []sessionstore.Entry
	for _, root := range roots {
		subagents, err := disk.Collect(walk(ctx, filepath.Join(stemOf(root.Locator), "subagents")))
		if err == nil && len(subagents) == 0 {
			subagents, err = subagentsBeside(root.Locator, id)
		}
		if err != nil {
			return nil, err
		}

		tree = append(tree, subagents...)
		tree = append(tree, root)
	}
	return tree, nil
}

// subagentsBeside returns the subagents of a root that Claude Code 2.0 wrote. Only their rows say whose they are.
func subagentsBeside(root, id string) ([]sessionstore.Entry, error) {
	// Load reports a transcript that cannot be read.
	if !strings.HasPrefix(headOf(root).first.Version, "2.0.") {
		return nil, nil
	}

	siblings, err := os.ReadDir(filepath.Dir(root))
	var subagents []sessionstore.Entry
	for _, sibling := range siblings {
		path := filepath.Join(filepath.Dir(root), sibling.Name())
		if _, isSubagent := agentInName(path); !isSubagent || filepath.Ext(path) != ".jsonl" {
			continue
		}

		if strings.EqualFold(headOf(path).first.SessionID, id) {
			if entry, err := disk.Stat(path); err == nil {
				subagents = append(subagents, entry)
			}
		}
	}
	return subagents, err
}
