package claudecode

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
	"provenance/trailer"
)

// A directory of projects holds:
//
//	<slug>/<id>.jsonl                                   a root
//	<slug>/<id>/subagents/**/agent-<agent id>.jsonl     its subagents, whatever their depth
//	<slug>/<id>/subagents/**/agent-<agent id>.meta.json their parents and names
//	<slug>/agent-<agent id>.jsonl                       a subagent, as Claude Code 2.0 filed it

func stemOf(path string) string {
	stem, _ := jsonl.Stem(path)
	return stem
}

func metaFile(path string) string { return stemOf(path) + ".meta.json" }

// agentInName returns Claude Code's own id for the subagent whose transcript is at path.
func agentInName(path string) (string, bool) {
	return strings.CutPrefix(filepath.Base(stemOf(path)), "agent-")
}

// rootInPath returns the id of the root whose transcript is path, or whose subagents directory holds it.
func rootInPath(path string) (string, bool) {
	const subagents = string(filepath.Separator) + "subagents" + string(filepath.Separator)
	stem := stemOf(path)
	if at := strings.LastIndex(stem, subagents); at >= 0 {
		if _, isSubagent := agentInName(path); isSubagent {
			stem = stem[:at]
		}
	}
	return trailer.ParseID(filepath.Base(stem))
}

// Scan yields every transcript in the stores.
func (a *Agent) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return walk(ctx, a.Stores()...)
}

// walk adds a subagent's metadata to its version, since that file may be written after the transcript.
func walk(ctx context.Context, dirs ...string) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for entry, err := range jsonl.Walk(ctx, dirs...) {
			if _, isSubagent := agentInName(entry.Locator); isSubagent {
				meta, _ := jsonl.Stat(metaFile(entry.Locator)) // older releases write none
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

// Tree finds a root by its file's name, in any project: a slug is never computed.
func (a *Agent) Tree(ctx context.Context, id, lastLocator string) ([]sessionstore.Entry, error) {
	if named, _ := trailer.ParseID(filepath.Base(stemOf(lastLocator))); named != id {
		lastLocator = ""
	}
	root, err := jsonl.Stat(lastLocator)
	if err != nil {
		if root, err = a.search(id); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	subagents, err := jsonl.Collect(walk(ctx, filepath.Join(stemOf(root.Locator), "subagents")))
	if err == nil && len(subagents) == 0 {
		subagents, err = subagentsBeside(root.Locator, id)
	}
	return append(subagents, root), err
}

func (a *Agent) search(id string) (sessionstore.Entry, error) {
	// The ids of omp and Codex are UUIDs too, but of version 7.
	if len(id) != len("00000000-0000-4000-8000-000000000000") || id[14] == '7' {
		return sessionstore.Entry{}, fs.ErrNotExist
	}
	for _, store := range a.Stores() {
		projects, err := os.ReadDir(store)
		if err != nil {
			return sessionstore.Entry{}, err
		}
		for _, project := range projects {
			for _, name := range []string{id, strings.ToUpper(id)} {
				if root, err := jsonl.Stat(filepath.Join(store, project.Name(), name+".jsonl")); err == nil {
					return root, nil
				}
			}
		}
	}
	return sessionstore.Entry{}, fs.ErrNotExist
}

// subagentsBeside returns the subagents of a root that Claude Code 2.0 wrote. Only their rows say whose they are.
func subagentsBeside(root, id string) ([]sessionstore.Entry, error) {
	// Load reports a transcript that cannot be read.
	if !strings.HasPrefix(firstRow(root).Version, "2.0.") {
		return nil, nil
	}
	siblings, err := os.ReadDir(filepath.Dir(root))
	var subagents []sessionstore.Entry
	for _, sibling := range siblings {
		path := filepath.Join(filepath.Dir(root), sibling.Name())
		if _, isSubagent := agentInName(path); !isSubagent || filepath.Ext(path) != ".jsonl" {
			continue
		}
		if strings.EqualFold(firstRow(path).SessionID, id) {
			if entry, err := jsonl.Stat(path); err == nil {
				subagents = append(subagents, entry)
			}
		}
	}
	return subagents, err
}
