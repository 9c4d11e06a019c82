package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"provenance/internal/git"
	"provenance/internal/setup"
	"provenance/resolver"
	"provenance/trailer"
)

// How far doctor looks back.
const (
	recentCommits  = 50
	recentSessions = 10
	recentTime     = 7 * 24 * time.Hour
)

// checkTrailers follows the latest trailers, without the network. A missing transcript is often a
// colleague's, or an old one. It is a fault only if none is found for the user's own last week.
func (a *app) checkTrailers(ctx context.Context) ([]setup.Finding, error) {
	commits, err := a.repo.Latest(ctx, recentCommits)
	if errors.Is(err, git.ErrNoRepository) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	a.noFetch = true
	sessions, err := a.resolver(ctx)
	if err != nil {
		return nil, err
	}
	user, _ := a.repo.Line(ctx, "var", "GIT_AUTHOR_IDENT") // without a name, no commit is the user's
	var missing []setup.Finding
	var ownMissing []int
	seen, ownFound := map[string]bool{}, false
	for _, commit := range commits {
		isNew := func(mention trailer.Mention) bool { return !seen[mention.ID] }
		if len(seen) >= recentSessions || !slices.ContainsFunc(trailer.Find([]byte(commit.Message), agentNames()), isNew) {
			continue
		}
		answer, err := sessions.Resolve(ctx, commit.SHA)
		if err != nil {
			return nil, err
		}
		isOwn := strings.HasPrefix(user, commit.Author+" <") && time.Since(commit.AuthorTime) < recentTime
		for _, link := range answer.Commits[0].Sessions {
			if link.Status == resolver.Missing && !seen[link.ID] {
				if isOwn {
					ownMissing = append(ownMissing, len(missing))
				}
				missing = append(missing, setup.Finding{Check: "trailer", Subject: commit.SHA[:7], Status: setup.Warning,
					Detail: "session " + link.ID + ": " + link.Reason, Cure: "'provenance show " + commit.SHA[:7] + "' looks for a shared snapshot; " + storeCure})
			}
			seen[link.ID], ownFound = true, ownFound || isOwn && link.Status == resolver.Resolved
		}
	}
	if !ownFound && len(ownMissing) > 0 {
		missing[ownMissing[0]].Status = setup.Fault
	}
	summary := setup.Finding{Check: "trailer", Subject: "recent", Status: setup.OK, Detail: "none yet: no recent commit names a session"}
	switch {
	case len(seen) == len(missing) && len(missing) > 0:
		return missing, nil
	case len(seen) > 0:
		summary.Detail = fmt.Sprintf("transcripts found: %d of %d", len(seen)-len(missing), len(seen))
	}
	return append([]setup.Finding{summary}, missing...), nil
}
