package codex

import (
	"cmp"
	"context"
	"iter"
	"time"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
)

// spawnDelay is how long after its parent's last line a subagent may begin.
const spawnDelay = time.Minute

// source is the rollouts in the directories that are laid out like ~/.codex.
type source struct{ homes []string }

// Name is the agent's.
func (a *source) Name() string { return "codex" }

// stores returns the directories of live and of archived rollouts that exist.
func (a *source) stores() []string { return append(a.dirs(liveDir), a.dirs(archiveDir)...) }

func (a *source) dirs(name string) []string {
	var dirs []string
	for _, home := range a.homes {
		dirs = append(dirs, disk.Under(home, name))
	}
	return disk.Existing(dirs...)
}

// Scan yields the newest rollout of every thread in the stores.
func (a *source) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		var rollouts []sessionstore.Entry
		reverted := reverts{}
		for entry, err := range disk.Walk(ctx, a.stores()...) {
			if err != nil && !yield(entry, err) {
				return
			}
			if threadInName(entry.Locator) != "" {
				rollouts = append(rollouts, entry)
				reverted.add(entry.Locator)
			}
		}

		for _, entry := range rollouts {
			if reverted.newest(entry.Locator) == entry.Locator && !yield(entry, nil) {
				return
			}
		}
	}
}

// Tree takes the id of a subagent too. Only a thread's own header says whose it is, so Tree reads
// the headers of the threads that began while some member of the tree was running. Codex's state
// database knows the same, but it is an index: it can lag, and is not copied along with a store.
func (a *source) Tree(ctx context.Context, id, lastLocator string) ([]sessionstore.Entry, error) {
	// A thread whose id does not tell its day can be found only where it was last seen.
	path := cmp.Or(a.find(id), lastLocator)
	if _, err := disk.Stat(path); err != nil || threadInName(path) != id {
		return nil, nil
	}

	// Load reports a header that cannot be read.
	if h, err := readHeader(path); err == nil && h.Parent != "" {
		if rootID, err := a.rootOf(h); err == nil && a.find(rootID) != "" {
			id = rootID
			path = a.find(rootID)
		}
	}

	var reverted reverts
	if began, ok := timeInID(id); ok {
		reverted = a.revertsSince(began)
	}
	root, err := disk.Stat(reverted.newest(path))
	if err != nil {
		return nil, err
	}
	subagents, err := a.subagentsOf(ctx, id, root.Locator, reverted)
	if err != nil {
		return nil, err
	}
	return append([]sessionstore.Entry{root}, subagents...), nil
}

func (a *source) subagentsOf(
	ctx context.Context, rootID, rootPath string, reverted reverts,
) ([]sessionstore.Entry, error) {
	from, canHaveSubagents := timeInID(rootID)
	if !canHaveSubagents {
		return nil, nil
	}

	// A subagent may outlast its parent, so each one that is found can lengthen the span to search.
	var subagents []sessionstore.Entry
	for until := lastSpawn(rootPath); from <= until; {
		candidates := a.begunBetween(from, until)
		from = until + 1

		for _, candidate := range candidates {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if followsRevert(candidate) || !a.isSubagentOf(rootID, candidate) {
				continue
			}

			if entry, err := disk.Stat(reverted.newest(candidate)); err == nil {
				subagents = append(subagents, entry)
				until = max(until, lastSpawn(entry.Locator))
			}
		}
	}
	return subagents, nil
}

func (a *source) isSubagentOf(rootID, path string) bool {
	h, err := readHeader(path)
	if err != nil || h.ID == rootID {
		return false
	}

	itsRoot, err := a.rootOf(h)
	return err == nil && itsRoot == rootID
}

// lastSpawn returns the latest time at which the thread at path can have started a subagent.
func lastSpawn(path string) int64 {
	last, _ := lastTime(path) // Load reports a file that cannot be read
	return last + spawnDelay.Milliseconds()
}

func lastTime(path string) (int64, error) {
	file := &jsonl.File{Path: path}
	defer file.Close()

	return jsonl.LastTime(file)
}
