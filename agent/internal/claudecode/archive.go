package claudecode

import (
	"os"
	"time"

	"provenance/sessionstore"
)

// Files returns what the archive must copy of a session: its transcript, and a subagent's metadata.
func (a *Agent) Files(path string) []string {
	if _, isSubagent := agentInName(path); isSubagent {
		return []string{path, metaFile(path)}
	}
	return []string{path}
}

// Expiry goes by the file's time, as Claude Code does.
func (a *Agent) Expiry(root sessionstore.Session) time.Time {
	info, err := os.Stat(root.Transcript)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime().AddDate(0, 0, a.retentionDays())
}
