package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"provenance/agent"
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
func (d doctor) checkTrailers(ctx context.Context) ([]setup.Finding, error) {
	commits, err := d.repo.Latest(ctx, recentCommits)
	if errors.Is(err, git.ErrNoRepository) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	r, err := d.NewRequest()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	r.NoFetch = true

	user, _ := d.repo.Line(ctx, "var", "GIT_AUTHOR_IDENT") // without a name, no commit is the user's

	survey := trailerSurvey{seen: map[string]bool{}}
	for _, commit := range commits {
		if !survey.needs(commit) {
			continue
		}
		answer, err := r.Resolve(ctx, commit.SHA)
		if err != nil {
			return nil, err
		}

		isOwn := strings.HasPrefix(user, commit.Author+" <") && time.Since(commit.AuthorTime) < recentTime
		for _, link := range answer.Commits[0].Sessions {
			survey.add(commit.SHA[:7], link, isOwn)
		}
	}
	return survey.findings(), nil
}

// trailerSurvey counts the sessions that recent commits name. "Own" is said of the user's commits of the last week.
type trailerSurvey struct {
	seen    map[string]bool
	missing []setup.Finding
	// ownMissing are indexes of missing.
	ownMissing []int
	isOwnFound bool
}

func (s *trailerSurvey) needs(commit git.Commit) bool {
	isNew := func(mention trailer.Mention) bool { return !s.seen[mention.ID] }
	mentions := trailer.Find([]byte(commit.Message), agent.Names())
	return len(s.seen) < recentSessions && slices.ContainsFunc(mentions, isNew)
}

func (s *trailerSurvey) add(commit string, link resolver.Link, isOwn bool) {
	if isOwn && link.Status == resolver.Resolved {
		s.isOwnFound = true
	}

	if link.Status == resolver.Missing && !s.seen[link.ID] {
		if isOwn {
			s.ownMissing = append(s.ownMissing, len(s.missing))
		}
		s.missing = append(s.missing, setup.Finding{
			Check: "trailer", Subject: commit, Status: setup.Warning,
			Detail: "session " + link.ID + ": " + link.Reason,
			Fix:    "'provenance show " + commit + "' looks for a shared snapshot; " + storeFix,
		})
	}
	s.seen[link.ID] = true
}

func (s *trailerSurvey) findings() []setup.Finding {
	if !s.isOwnFound && len(s.ownMissing) > 0 {
		s.missing[s.ownMissing[0]].Status = setup.Fault
	}

	summary := setup.Finding{Check: "trailer", Subject: "recent", Status: setup.OK}
	switch found := len(s.seen) - len(s.missing); {
	case len(s.seen) == 0:
		summary.Detail = "none yet: no recent commit names a session"
	case found == 0:
		return s.missing
	default:
		summary.Detail = fmt.Sprintf("transcripts found: %d of %d", found, len(s.seen))
	}
	return append([]setup.Finding{summary}, s.missing...)
}
