package gemini

import (
	"fmt"
	"time"

	"provenance/agent/internal/settings"
	"provenance/agent/internal/spec"
	"provenance/sessionstore"
)

// retention is Gemini CLI's setting general.sessionRetention.
type retention struct {
	Enabled bool `json:"enabled"`
	// MaxAge is a number and a unit, as in "30d".
	MaxAge string `json:"maxAge"`
}

// retentionIn gives the period in the user's settings, or else Gemini CLI's default. It counts from the last message.
func retentionIn(home string) spec.Retention {
	var chosen struct {
		General struct {
			Retention retention `json:"sessionRetention"`
		} `json:"general"`
	}
	setting := &chosen.General.Retention
	*setting = retention{Enabled: true, MaxAge: "30d"}
	settings.Read(home, &chosen)

	period := setting.period()
	if period <= 0 {
		return spec.Retention{}
	}

	const sentence = "Gemini CLI deletes transcripts after %s (its setting general.sessionRetention)."
	return spec.Retention{
		Sentence: fmt.Sprintf(sentence, setting.MaxAge),
		Expiry:   func(root sessionstore.Session) time.Time { return time.UnixMilli(root.Time.Updated).Add(period) },
	}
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
