package resolver

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/trace/attribution"
)

// loggingDelay is how many milliseconds after a call began a busy agent may log its start, as Copilot CLI does.
const loggingDelay = 250

// candidate is a call with what ties it to a commit.
type candidate struct {
	*activity.CommitCall
	proof Proof
	// needsDelay is true if its span, as it was logged, holds neither of the commit's times.
	needsDelay bool
	// needsSkew is true if it misses them even so, though git gave it the commit's hash and subject.
	needsSkew bool
}

// isNear reports whether a call ran at about some time.
func isNear(call *activity.CommitCall, t time.Time) bool {
	const slack = int64(attribution.ClockSkew / time.Second)
	return call.Time/1000-slack <= t.Unix() && t.Unix()-slack <= call.Last
}

// holdsWithDelay reports whether a call was running in a second, if its start was logged late.
func holdsWithDelay(call *activity.CommitCall, second int64) bool {
	return (call.Time-loggingDelay)/1000 <= second && second <= call.Last
}

func newCandidate(call *activity.CommitCall, commit git.Commit) candidate {
	c := candidate{CommitCall: call}
	c.needsDelay = !call.Holds(commit.AuthorTime.Unix()) && !call.Holds(commit.CommitTime.Unix())
	if c.proof = proofOf(c, commit); c.proof != "" || !call.Commits || call.Replays {
		return c
	}

	if hash := c.announcedHash(commit.Subject); hash != "" && strings.HasPrefix(commit.SHA, hash) {
		c.proof, c.needsSkew = ByHash, true
	}
	return c
}

// ranIn reports whether the call is taken to have been running in a second.
func (c candidate) ranIn(second int64) bool {
	if c.needsSkew {
		return isNear(c.CommitCall, time.Unix(second, 0))
	}
	if c.needsDelay {
		return holdsWithDelay(c.CommitCall, second)
	}
	return c.Holds(second)
}

// madeBy returns the one call among the sessions that made the commit. counts says which candidates may be considered.
func madeBy(commit git.Commit, sessions []*activity.Outline, counts func(candidate) bool) (candidate, bool) {
	var best []candidate
	for _, session := range sessions {
		for i := range session.Commits {
			call := &session.Commits[i]
			if !isNear(call, commit.AuthorTime) && !isNear(call, commit.CommitTime) {
				continue
			}

			c := newCandidate(call, commit)
			if c.proof == "" || !counts(c) {
				continue
			}

			if len(best) > 0 && c.rank() < best[0].rank() {
				best = nil
			}
			if len(best) == 0 || (c.rank() == best[0].rank() && !slices.ContainsFunc(best, c.isSameCall)) {
				best = append(best, c)
			}
		}
	}

	// After an amend, one call holds the author's time and another the committer's. The later one made this commit.
	var maker candidate
	for _, second := range []int64{commit.AuthorTime.Unix(), commit.CommitTime.Unix()} {
		holding := slices.DeleteFunc(slices.Clone(best), func(c candidate) bool { return !c.ranIn(second) })
		if len(holding) > 1 {
			return candidate{}, false
		}
		if len(holding) == 1 {
			maker = holding[0]
		}
	}
	return maker, maker.proof != ""
}

// proofOf returns what ties a call to a commit, or "". Which proofs count is the caller's to say.
func proofOf(call candidate, commit git.Commit) Proof {
	ranWhenWritten := call.ranIn(commit.AuthorTime.Unix())
	// A rebase gives the commits of others a new hash and time, and may print them.
	mayHaveAmended := call.ranIn(commit.CommitTime.Unix()) && (!call.Replays || call.Reuses)
	canMakeIt := call.Commits || len(commit.Parents) > 1
	if (!ranWhenWritten && !mayHaveAmended) || !canMakeIt {
		return ""
	}

	isCommit := func(hash string) bool { return strings.HasPrefix(commit.SHA, hash) }
	if slices.ContainsFunc(call.Announced, func(a activity.Announcement) bool { return isCommit(a.Hash) }) {
		return ByHash
	}

	isSpeltOut := commit.Subject != "" && slices.Contains(call.Subjects, commit.Subject)
	hasSubject := call.announcedHash(commit.Subject) != "" || (!call.AnnouncedAll && isSpeltOut)
	// A call that says it made some other commit may well go on to print this one, as git log does.
	madeAnother := !hasSubject && (len(call.Subjects) > 0 || len(call.Announced) > 0)

	switch {
	case madeAnother:
		return ""
	case call.Commits && slices.ContainsFunc(call.Hashes, isCommit) && call.announcedHash(commit.Subject) == "":
		return ByHash
	case hasSubject:
		return BySubject
	case call.Failed:
		return ""
	default:
		return ByTrailer
	}
}

// announcedHash returns the hash with which git reported a commit of the call that has a subject, or "".
func (c candidate) announcedHash(subject string) string {
	for _, announced := range slices.Backward(c.Announced) {
		if announced.Subject == subject {
			return announced.Hash
		}
	}
	return ""
}

// rank is lower for a better candidate: one that was logged in time, then the stronger proof,
// then an original before a fork's copy. A hash at the wrong time still beats a call with no message at the right one.
func (c candidate) rank() int {
	proofs := []Proof{ByHash, BySubject, ByTrailer}
	rank := 2 * slices.Index(proofs, c.proof)
	if c.needsDelay {
		rank += 2 * len(proofs)
	}
	if c.needsSkew {
		rank = 2*slices.Index(proofs, ByTrailer) - 1
	}
	rank *= 2
	if c.Copied {
		rank++
	}
	return rank
}

// isSameCall is true of the copies that several forks hold of one call.
func (c candidate) isSameCall(other candidate) bool {
	return c.Copied && cmp.Or(c.CallID, c.Command) == cmp.Or(other.CallID, other.Command) && c.Time == other.Time
}

func (c candidate) call() *Call {
	return &Call{Step: stepOf(c.Step), Command: c.Command, Proof: c.proof}
}
