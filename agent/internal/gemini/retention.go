package gemini

import (
	"fmt"
	"path/filepath"
	"time"

	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
)

// retention is Gemini CLI's setting general.sessionRetention.
type retention struct {
	Enabled bool `json:"enabled"`
	// MaxAge is a number and a unit, as in "30d".
	MaxAge string `json:"maxAge"`
}

func (a *Agent) retention() retention {
	var settings struct {
		General struct {
			Retention retention `json:"sessionRetention"`
		} `json:"general"`
	}
	settings.General.Retention = retention{Enabled: true, MaxAge: "30d"}
	if a.home != "" {
		// Settings that cannot be read leave the default.
		_ = jsonl.ReadFile(filepath.Join(a.home, "settings.json"), &settings)
	}
	return settings.General.Retention
}

// period is zero if nothing is deleted for its age, as also when Gemini CLI would reject the setting.
func (r retention) period() time.Duration {
	const day = 24 * time.Hour
	units := map[string]time.Duration{"h": time.Hour, "d": day, "w": 7 * day, "m": 30 * day}

	var count uint16
	var unit string
	if _, err := fmt.Sscanf(r.MaxAge, "%d%s", &count, &unit); err != nil || !r.Enabled {
		return 0
	}
	return time.Duration(count) * units[unit]
}

// Retention gives the period in the user's settings, or else Gemini CLI's default.
func (a *Agent) Retention() string {
	setting := a.retention()
	if setting.period() <= 0 {
		return ""
	}

	const sentence = "Gemini CLI deletes transcripts after %s (its setting general.sessionRetention)."
	return fmt.Sprintf(sentence, setting.MaxAge)
}

// Expiry counts from the last message, as Gemini CLI does.
func (a *Agent) Expiry(root sessionstore.Session) time.Time {
	period := a.retention().period()
	if period <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(root.Time.Updated).Add(period)
}
