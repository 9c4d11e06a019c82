package attribution

import (
	"slices"
	"time"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/sessionstore"
)

// maxEditAge is how long after an edit a commit may still be taken for its result.
const maxEditAge = 7 * 24 * time.Hour

// ClockSkew is how far the clocks of an agent and of git may disagree, as when one runs in a container.
const ClockSkew = 3 * time.Minute

// Period is the time in which a change was made.
type Period struct {
	// First and Written are its author's time, or for a squash, those of the first and last commit behind it.
	First, Written time.Time
	// Committed is when this version of it was made.
	Committed time.Time
}

// Earliest is the time, in Unix milliseconds, before which an edit of a session that the change does not name proves nothing.
func (p Period) Earliest() int64 { return p.First.UnixMilli() - maxEditAge.Milliseconds() }

// Latest is the time after which no step can have gone into the change.
func (p Period) Latest() int64 { return max(EndOf(p.Written).Time, EndOf(p.Committed).Time) }

// Follows reports whether a session ran during, or shortly before, the period. A fork that
// began later may hold the only copy of that history.
func (p Period) Follows(session sessionstore.Time) bool { return p.Reach().Follows(session) }

// Reach is a period's Earliest and Latest, for a caller that compares it with many sessions.
type Reach struct{ Earliest, Latest int64 }

// Reach returns the period's.
func (p Period) Reach() Reach { return Reach{p.Earliest(), p.Latest()} }

// Follows is [Period.Follows].
func (r Reach) Follows(session sessionstore.Time) bool {
	return session.Updated >= r.Earliest && session.Created <= r.Latest+maxEditAge.Milliseconds()
}

// EndOf returns the end of a time's second, since git keeps no fraction of one.
func EndOf(t time.Time) activity.Step { return activity.Step{Time: t.Unix()*1000 + 999} }

// Question is a change, with what is known of its sessions.
type Question struct {
	Commit git.Commit
	// Diff is set for a change that is not committed.
	Diff *git.Diff
	Period

	// Linked has the trees that are known to have had a hand in it, by their roots, each with its last step that can count.
	Linked map[string]activity.Step
	// Amenders has the same for the trees that are shown amending it, which may only have reworded it.
	Amenders map[string]activity.Step
	// IsSearch lets any session of this machine have lines.
	IsSearch bool
	// Published are the roots of shared trees that are said to have written it.
	Published []string
	// Excluded are the roots of trees that lend it nothing.
	Excluded []string

	// Earlier, if set, answers a narrower question about the same change. It may answer this one too.
	Earlier *Attribution
}

// kind names the cache's entry, so that a narrower question does not displace the answer to a wider one.
func (q *Question) kind() string {
	switch {
	case len(q.Published) > 0:
		return "shared"
	case q.IsSearch:
		return "open"
	default:
		return "linked"
	}
}

func (q *Question) isLinked(rootID string) bool {
	_, isLinked := q.Linked[rootID]
	return isLinked
}

// timing says whether an edit can have gone into a change.
type timing int

const (
	never timing = iota
	inTime
	byAmend // it was made between the first version of the commit and this one
)

func (q *Question) timingOf(edit *pooledEdit) timing {
	rootID := edit.Session.RootID
	end, isLinked := q.Linked[rootID]
	if !isLinked {
		isInvited := (q.IsSearch && edit.member.isLocal) || slices.Contains(q.Published, rootID)
		if !isInvited || slices.Contains(q.Excluded, rootID) || edit.Time < q.Earliest() || !q.Follows(edit.Session.Time) {
			return never
		}
		end = EndOf(q.Written)
	}
	if amend, isAmender := q.Amenders[rootID]; isAmender && amend.Time > end.Time {
		end = amend
	}

	mayBeAmended := q.Committed.After(q.Commit.AuthorTime) && q.Commit.CommitterEmail == q.Commit.AuthorEmail
	switch {
	case edit.StandsAt(end):
		return inTime
	case mayBeAmended && edit.Time > EndOf(q.Written).Time && edit.StandsAt(EndOf(q.Committed)):
		return byAmend
	default:
		return never
	}
}
