package copilot

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
	"provenance/trailer"
)

// A store holds:
//
//	<id>/events.jsonl     a root, with the rows of all its subagents among its own
//	<id>/workspace.yaml   its name
const (
	logName       = "events.jsonl"
	workspaceName = "workspace.yaml"
)

// A root's locator is the path of its log. A subagent's adds "#" and the agentId of its rows.
func splitLocator(locator string) (path, agentID string) {
	dir, name := filepath.Split(locator)
	name, agentID, _ = strings.Cut(name, "#")
	return dir + name, agentID
}

// locatorID spells a UUID in one way. Older releases use the id of a call, in which the case matters.
func locatorID(agentID string) string {
	canonical, _ := trailer.ParseID(agentID)
	return cmp.Or(canonical, agentID)
}

func rootInPath(path string) (string, bool) {
	return trailer.ParseID(filepath.Base(filepath.Dir(path)))
}

// source is the logs in the directories that are laid out like ~/.copilot.
type source struct{ homes []string }

// Name gives the key of the trailer which Copilot itself may have the model write.
func (a *source) Name() string { return "copilot" }

func (a *source) stores() []string { return disk.Stores("session-state", a.homes...) }

// Scan yields every session. Nothing but a log lists its subagents, so each log is searched for them.
func (a *source) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for _, store := range a.stores() {
			children, err := os.ReadDir(store)
			if err != nil && !yield(sessionstore.Entry{}, err) {
				return
			}

			for _, child := range children {
				if _, isSession := trailer.ParseID(child.Name()); !isSession || ctx.Err() != nil {
					continue
				}

				entries, err := entriesIn(filepath.Join(store, child.Name()))
				if err != nil && !yield(sessionstore.Entry{}, err) {
					return
				}
				for _, entry := range entries {
					if !yield(entry, nil) {
						return
					}
				}
			}
		}
	}
}

// Tree finds a root by its directory's name, in every store that has it.
func (a *source) Tree(_ context.Context, id, _ string) ([]sessionstore.Entry, error) {
	if _, ok := trailer.ParseID(id); !ok {
		return nil, nil
	}

	var tree []sessionstore.Entry
	for _, store := range a.stores() {
		entries, err := entriesIn(filepath.Join(store, id))
		if err == nil && len(entries) == 0 {
			entries, err = entriesIn(filepath.Join(store, strings.ToUpper(id)))
		}
		if err != nil {
			return nil, err
		}
		tree = append(tree, entries...)
	}
	return tree, nil
}

// entriesIn returns the root and the subagents of a session's directory, or none if it has no log yet.
func entriesIn(dir string) ([]sessionstore.Entry, error) {
	log, err := disk.Stat(filepath.Join(dir, logName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}

	workspace, _ := disk.Stat(filepath.Join(dir, workspaceName)) // a session can do without a name
	entries := []sessionstore.Entry{{Locator: log.Locator, Version: log.Version + workspace.Version}}

	file := &jsonl.File{Path: log.Locator}
	defer file.Close()

	var created jsonl.Millis
	for row, err := range jsonl.Containing[row](file, `"session.start"`, `"subagent.started"`) {
		if err != nil {
			break // Load reports it, for the root
		}
		if row.Type == "session.start" {
			created = row.Timestamp
		}

		// A fork's log repeats the subagents of its source.
		isOwn := row.Type == "subagent.started" && row.AgentID != "" && row.Timestamp >= created
		entry := sessionstore.Entry{Locator: log.Locator + "#" + locatorID(row.AgentID), Version: log.Version}
		if isOwn && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}
