package doctor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"provenance/agent"
	"provenance/internal/git"
	"provenance/internal/session/archive"
	"provenance/internal/setup"
)

// expiryNotice is how long before a transcript is deleted doctor starts to warn.
const expiryNotice = 7 * 24 * time.Hour

// checkExpiry warns of sessions that commits name, that are about to be deleted, and that are not archived.
func (d doctor) checkExpiry(ctx context.Context, agents []agent.Agent) ([]setup.Finding, error) {
	store, err := d.Store()
	if err != nil {
		return nil, err
	}

	var findings []setup.Finding
	for _, known := range agents {
		if len(known.Stores()) == 0 || known.Retention() == "" {
			continue
		}

		due, err := archive.Default().Expiring(ctx, d.repo, store, known, time.Now().Add(expiryNotice))
		if errors.Is(err, git.ErrNoRepository) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}

		if len(due) > 0 {
			findings = append(findings, setup.Finding{
				Check: "expiry", Subject: known.Name(), Status: setup.Warning,
				Detail: describeExpiry(due), Fix: "run 'provenance archive' to keep a copy",
			})
		}
	}
	return findings, nil
}

func describeExpiry(due []archive.Expiring) string {
	first := due[0]
	when := "on " + first.At.Format(time.DateOnly)
	if first.At.Before(time.Now()) {
		when = "when the agent next starts"
	}

	if len(due) == 1 {
		return fmt.Sprintf("session %s, which a commit names, expires %s", first.Root.ID, when)
	}
	return fmt.Sprintf("%d sessions that commits name expire within a week; the first, %s, %s",
		len(due), first.Root.ID, when)
}
