package copilot

import (
	"os"
	"path/filepath"
	"strings"

	"provenance/trailer"
)

// Copilot writes its log too late for a hook to look a subagent up in it. But it keeps a file open,
// <root's id>/inuse.<process id>.hold, for each session that it is running.

// maxAncestors is far more than the shells and wrappers between an agent and a hook.
const maxAncestors = 64

// sessionHeldByAncestor returns the root that the nearest Copilot above this process is running.
// It is empty if that one runs several, or where there is no /proc to ask.
func sessionHeldByAncestor() string {
	process := "self"
	for range maxAncestors {
		if process = parentOf(process); process == "" {
			break
		}

		switch held := sessionsHeldBy(process); len(held) {
		case 0:
			continue
		case 1:
			return held[0]
		default:
			return ""
		}
	}
	return ""
}

// parentOf is empty above the first process.
func parentOf(process string) string {
	status, _ := os.ReadFile(filepath.Join("/proc", process, "status"))
	_, parent, _ := strings.Cut(string(status), "\nPPid:")
	parent, _, _ = strings.Cut(parent, "\n")
	return strings.TrimSpace(parent)
}

func sessionsHeldBy(process string) []string {
	descriptors := filepath.Join("/proc", process, "fd")
	entries, _ := os.ReadDir(descriptors) // another user's process holds none of ours

	var held []string
	for _, entry := range entries {
		path, _ := os.Readlink(filepath.Join(descriptors, entry.Name()))
		id, isSession := trailer.ParseID(filepath.Base(filepath.Dir(path)))
		if isSession && filepath.Base(path) == "inuse."+process+".hold" {
			held = append(held, id)
		}
	}
	return held
}
