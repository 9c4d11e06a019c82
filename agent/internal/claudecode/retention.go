package claudecode

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"provenance/agent/internal/settings"
	"provenance/agent/internal/spec"
	"provenance/sessionstore"
)

// retentionIn gives the period in the user's settings, or else Claude Code's default. It counts from a file's time.
func retentionIn(home string) spec.Retention {
	var chosen struct {
		Days int `json:"cleanupPeriodDays"`
	}
	settings.Read(home, &chosen)
	days := cmp.Or(chosen.Days, 30)

	return spec.Retention{
		Sentence: fmt.Sprintf("Claude Code deletes transcripts after %d days (its setting cleanupPeriodDays).", days),
		Expiry: func(root sessionstore.Session) time.Time {
			info, err := os.Stat(root.Transcript)
			if err != nil {
				return time.Time{}
			}
			return info.ModTime().AddDate(0, 0, days)
		},
	}
}
