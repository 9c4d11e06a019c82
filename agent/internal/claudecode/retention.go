package claudecode

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
)

const defaultRetentionDays = 30

// Retention gives the period in the user's settings, or else Claude Code's default.
func (a *Agent) Retention() string {
	const sentence = "Claude Code deletes transcripts after %d days (its setting cleanupPeriodDays)."
	return fmt.Sprintf(sentence, a.retentionDays())
}

// Expiry goes by the file's time, as Claude Code does.
func (a *Agent) Expiry(root sessionstore.Session) time.Time {
	info, err := os.Stat(root.Transcript)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime().AddDate(0, 0, a.retentionDays())
}

func (a *Agent) retentionDays() int {
	var settings struct {
		Days int `json:"cleanupPeriodDays"`
	}
	if a.configDir != "" {
		// Settings that cannot be read leave the default.
		_ = jsonl.ReadFile(filepath.Join(a.configDir, "settings.json"), &settings)
	}
	return cmp.Or(settings.Days, defaultRetentionDays)
}
