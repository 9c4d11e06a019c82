package resolver

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/trace/attribution"
	"provenance/sessionstore"
)

// SearchError is what [Resolver.Warn] is told of a commit that the report marks with SearchFailed.
type SearchError struct{ error }

// Unwrap returns the cause.
func (e SearchError) Unwrap() error { return e.error }

// explain says of each commit without a link why it has none, and what would help.
func (t *tracing) explain(ctx context.Context, commits []*tracedCommit) error {
	oldest := sync.OnceValues(func() (sessionstore.Page, error) {
		return t.Store.List(ctx, sessionstore.Query{Order: sessionstore.Ascending, Limit: 1})
	})
	hasRemote := sync.OnceValue(func() bool { return len(git.Repo{Dir: t.Dir}.RemoteURLs(ctx)) > 0 })

	for _, commit := range commits {
		if len(commit.links) == 0 {
			commit.fail(commit.unread, "its changes could not be read")
		} else {
			t.warn(ctx, commit.unread, "the lines of %.7s are not traced", commit.SHA)
		}

		switch {
		case t.NoFetch && errors.Is(commit.failure, git.ErrIncomplete):
			// The user chose to leave that search out, so nothing failed.
			commit.absence = Absence{Reason: commit.failure.Error(), Hint: hint.Of(commit.failure)}
			commit.failure = nil
		case commit.failure != nil:
			t.warn(ctx, SearchError{commit.failure}, "%.7s", commit.SHA)
			commit.absence = Absence{Reason: commit.failure.Error(), Hint: hint.Of(commit.failure)}
		case len(commit.links) == 0:
			page, err := oldest()
			if err != nil {
				return err
			}
			commit.absence = t.whyUntraced(commit, page.Data, hasRemote)
		}
	}
	return ctx.Err()
}

// whyUntraced gives the most particular reason that is known. It takes the oldest session on this machine, if there is any.
func (t *tracing) whyUntraced(commit *tracedCommit, oldest []sessionstore.Session, hasRemote func() bool) Absence {
	absence := t.whatWasFound(commit, oldest)
	if len(commit.Parents) > 1 || commit.uncommitted != nil {
		return absence
	}

	if sign := t.signOfAgent(commit.Commit); sign != "" {
		absence.Reason = sign + ", but " + absence.Reason
	} else {
		absence.Reason = "it names no session, and " + absence.Reason
	}

	// The transcript of another person's session is on their machine.
	if isElsewhere := len(oldest) == 0 || !t.isByUser(commit.Commit); isElsewhere {
		absence.Hint = fmt.Sprintf("if an agent wrote it, its author can publish that with "+
			"'provenance setup' and 'provenance share push %.7s'", commit.SHA)
		if !hasRemote() {
			absence.Hint = "if an agent wrote it, its transcript is on its author's machine"
		} else if t.NoFetch {
			absence.Hint = "leave out --no-fetch to ask the remote whether its author has shared a session"
		}
	}
	return absence
}

// noteRetention adds to the reason for a missing transcript that its agent deletes old ones. None does so within a day.
func (t *tracing) noteRetention(commit *tracedCommit) {
	for _, link := range commit.links {
		if link.Status != Missing || t.RetentionOf == nil || time.Since(commit.AuthorTime) < 24*time.Hour {
			continue
		}
		if retention := t.RetentionOf(link.Agent); retention != "" {
			link.Reason += " (" + strings.TrimSuffix(retention, ".") + ")"
		}
	}
}

func (t *tracing) signOfAgent(commit git.Commit) string {
	if t.SignOfAgent == nil {
		return ""
	}
	return t.SignOfAgent(commit.AuthorEmail, commit.Message)
}

// whatWasFound says how far the search of this machine got.
func (t *tracing) whatWasFound(commit *tracedCommit, oldest []sessionstore.Session) Absence {
	const (
		otherStore = "if transcripts are kept in an unusual place, name it with 'git config --global --add provenance.store DIR'"
		listThem   = "'provenance sessions --here' lists them; " +
			"if an agent committed through a script, 'provenance doctor' says why there is no trailer"
	)
	written := commit.period().Written
	bystander, lastEntry := t.lastBystander(commit)

	switch {
	case len(commit.Parents) > 1:
		return Absence{
			Reason: "it is a merge, and no transcript here shows it being made",
			Hint:   fmt.Sprintf("'provenance show %.7[1]s^..%.7[1]s' shows the commits that it brings in", commit.SHA),
		}
	case commit.uncommitted != nil:
		return Absence{Reason: "no edit in a transcript on this machine wrote it", Hint: "'provenance sessions --here' lists the sessions that worked here"}
	case len(oldest) == 0:
		return Absence{Reason: "this machine has no transcripts", Hint: otherStore}
	case bystander != "" && lastEntry.Before(written.Add(-attribution.ClockSkew)):
		const text = "the transcript of session %s, which edited its files, ends %s before it and has too few of its lines"
		return Absence{Reason: fmt.Sprintf(text, bystander, roughly(written.Sub(lastEntry))), Hint: readHint(bystander)}
	case bystander != "":
		return Absence{Reason: fmt.Sprintf("session %s, which edited its files, has too few of its lines", bystander), Hint: readHint(bystander)}
	case oldest[0].Time.Created > attribution.EndOf(written).Time:
		return Absence{
			Reason: "it is older than every transcript on this machine",
			Hint:   "some agents delete old transcripts; after 'provenance setup', those of new commits are kept",
		}
	case commit.sessionsBefore == 0:
		return Absence{Reason: "no session on this machine ran in this checkout in the week before it", Hint: otherStore}
	case commit.attribution != nil && !commit.attribution.HasUntracedLines:
		return Absence{Reason: "it changes no line of text by which a session could be known", Hint: listThem}
	case commit.lastEntryHere < written.Add(-attribution.ClockSkew).UnixMilli():
		gap := roughly(written.Sub(time.UnixMilli(commit.lastEntryHere)))
		return Absence{Reason: "the last transcript from this checkout ends " + gap + " before it, with no edit of its files", Hint: listThem}
	default:
		return Absence{Reason: "none of the sessions that ran here in the week before it made it or edited its files", Hint: listThem}
	}
}

// lastBystander returns the root of the tree that went on longest of those that edited the commit's files, and when it ended.
func (t *tracing) lastBystander(commit *tracedCommit) (rootID string, lastEntry time.Time) {
	if commit.attribution == nil {
		return "", lastEntry
	}

	for _, bystander := range commit.attribution.Bystanders {
		for session := range t.attributor.SessionsOf(bystander) {
			if updated := time.UnixMilli(session.Time.Updated); commit.period().Follows(session.Time) && updated.After(lastEntry) {
				rootID, lastEntry = bystander, updated
			}
		}
	}
	return rootID, lastEntry
}

func readHint(id string) string {
	return "'provenance transcript " + id + "' shows what that session did"
}

// roughly words a time of at least a few minutes.
func roughly(d time.Duration) string {
	switch {
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f minutes", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.0f hours", d.Hours())
	default:
		return fmt.Sprintf("%.0f days", d.Hours()/24)
	}
}
