package resolver

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"provenance/internal/base/hint"
	"provenance/internal/git"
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

	for _, commit := range commits {
		if commit.diff != nil && len(commit.links) == 0 {
			commit.fail(commit.diff.Err, "its changes could not be read")
		} else if commit.diff != nil {
			t.warn(ctx, commit.diff.Err, "the lines of %.7s are not traced", commit.SHA)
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
			commit.absence = t.whyUntraced(commit, page.Data)
		}
	}
	return ctx.Err()
}

// whyUntraced takes the oldest session on this machine, if there is any.
func (t *tracing) whyUntraced(commit *tracedCommit, oldest []sessionstore.Session) Absence {
	const otherStore = "if transcripts are kept in an unusual place, " +
		"name it with 'git config --global --add provenance.store DIR'"

	publish := fmt.Sprintf("if an agent wrote it, its author can publish that with "+
		"'provenance share enable' and 'provenance share push %.7s'", commit.SHA)
	if t.NoFetch {
		publish = "leave out --no-fetch to ask the remote whether its author has shared a session"
	}

	switch {
	case len(commit.Parents) > 1:
		return Absence{
			Reason: "it is a merge, and no transcript here shows it being made",
			Hint:   fmt.Sprintf("'provenance show %.7[1]s^..%.7[1]s' shows the commits that it brings in", commit.SHA),
		}
	case len(oldest) == 0:
		return Absence{Reason: "it names no session, and this machine has no transcripts", Hint: publish}
	case !t.isByUser(commit.Commit):
		return Absence{
			Reason: "it is someone else's, names no session, and matches no transcript on this machine",
			Hint:   publish,
		}
	case oldest[0].Time.Created > commit.written().Time:
		return Absence{
			Reason: "it names no session, and is older than every transcript on this machine",
			Hint:   "some agents delete old transcripts; 'provenance archive' keeps today's",
		}
	case commit.sessionsBefore == 0:
		return Absence{
			Reason: "it names no session, and none ran in this repository in the week before it",
			Hint:   otherStore,
		}
	default:
		return Absence{
			Reason: "it names no session, and none of those that ran here in the week before it " +
				"made it or wrote its lines",
			Hint: "'provenance sessions --here' lists them; " +
				"if an agent committed through a script, 'provenance doctor' says why there is no trailer",
		}
	}
}
