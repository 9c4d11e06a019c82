package publish

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"provenance/internal/base/files"
	"provenance/internal/git"
)

// Git has no hook after a push. So pre-push only leaves a note, and whichever of these comes first acts on it:
//
//   - The reference-transaction hook, which git runs for a remote-tracking branch once the remote has accepted.
//   - A process that waits for git to end, for a push that has no such branch, as one to a URL, or no such hook.
//   - The next push, if that process was killed.

// PushNotes are the pushes of one worktree that are under way. Each git process has a file, with a line for each
// address that it pushes to. The process is 0 on systems that do not tell a hook which git started it.
type PushNotes struct {
	// Prefix is the path of a note, but for the process id at its end.
	Prefix string
}

func (n PushNotes) path(process int) string { return n.Prefix + strconv.Itoa(process) }

// Has reports whether a push of the process is still to be acted on.
func (n PushNotes) Has(process int) bool { return files.Exists(n.path(process)) }

func (n PushNotes) add(process int, push Push) error {
	earlier, err := files.ReadOptional(n.path(process))
	if err != nil {
		return err
	}
	line, err := json.Marshal(push)
	if err != nil {
		return err
	}
	return files.Create(n.path(process), []byte(earlier+string(line)+"\n"), 0o600)
}

// Await returns when the process has ended, and reports whether its push is still to be acted on.
func (n PushNotes) Await(ctx context.Context, process int) bool {
	for ctx.Err() == nil && n.Has(process) && git.IsRunning(process) {
		time.Sleep(20 * time.Millisecond)
	}
	return ctx.Err() == nil && n.Has(process)
}

// finished returns the notes of a process, and of those that have ended.
func (n PushNotes) finished(process int) (paths []string) {
	dir, prefix := filepath.Split(n.Prefix)
	for _, name := range namesIn(dir) {
		digits, isNote := strings.CutPrefix(name, prefix)
		if noted, err := strconv.Atoi(digits); isNote && err == nil && (noted == process || !git.IsRunning(noted)) {
			paths = append(paths, n.path(noted))
		}
	}
	return paths
}

// readPushes passes over what a crash has damaged. "share status" shows what was missed.
func readPushes(path string) (pushes []Push) {
	text, _ := files.ReadOptional(path)
	for line := range strings.Lines(text) {
		var push Push
		if json.Unmarshal([]byte(line), &push) == nil {
			pushes = append(pushes, push)
		}
	}
	return pushes
}
