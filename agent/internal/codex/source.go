package codex

import (
	"cmp"
	"context"
	"iter"
	"strings"
	"time"

	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
)

// spawnDelay is how long after its parent's last line a subagent may begin.
const spawnDelay = time.Minute

// Scan yields every rollout in the stores.
func (a *Agent) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for entry, err := range jsonl.Walk(ctx, a.Stores()...) {
			if _, isRollout := idInName(entry.Locator); (isRollout || err != nil) && !yield(entry, err) {
				return
			}
		}
	}
}

// Tree takes the id of a subagent too. Only a thread's own header says whose it is, so Tree reads
// the headers of the threads that began while some member of the tree was running. Codex's state
// database knows the same, but it is an index: it can lag, and is not copied along with a store.
func (a *Agent) Tree(ctx context.Context, id, lastLocator string) ([]sessionstore.Entry, error) {
	// A thread whose id does not tell its day can be found only where it was last seen.
	path := cmp.Or(a.find(id), lastLocator)
	named, _ := idInName(path)
	if _, err := jsonl.Stat(path); err != nil || !strings.EqualFold(named, id) {
		return nil, nil
	}

	// Load reports a header that cannot be read.
	if h, err := readHeader(path); err == nil && h.Parent != "" {
		if rootID, err := a.rootOf(h); err == nil && a.find(rootID) != "" {
			id, path = rootID, a.find(rootID)
		}
	}
	root, err := jsonl.Stat(path)
	if err != nil {
		return nil, err
	}
	tree := []sessionstore.Entry{root}
	from, canHaveSubagents := timeInID(id)
	for until := lastSpawn(path); canHaveSubagents && from <= until; {
		candidates := a.begunBetween(from, until)
		from = until + 1
		for _, candidate := range candidates {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			h, err := readHeader(candidate)
			if err != nil || h.ID == id {
				continue
			}
			if rootID, err := a.rootOf(h); err != nil || rootID != id {
				continue
			}
			if entry, err := jsonl.Stat(candidate); err == nil {
				tree, until = append(tree, entry), max(until, lastSpawn(candidate))
			}
		}
	}
	return tree, nil
}

// lastSpawn returns the latest time at which the thread at path can have started a subagent.
func lastSpawn(path string) int64 {
	last, _ := lastTime(path) // Load reports a file that cannot be read
	return last + spawnDelay.Milliseconds()
}

func lastTime(path string) (int64, error) {
	type timed struct {
		Timestamp jsonl.Millis `json:"timestamp"`
	}
	file := &jsonl.File{Path: path}
	defer file.Close()
	last, err := jsonl.Last(file, func(line timed) bool { return line.Timestamp != 0 })
	return int64(last.Timestamp), err
}
