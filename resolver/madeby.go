package resolver

import (
	"cmp"
	"slices"

	"provenance/internal/git"
)

// candidate is a call with what ties it to a commit.
type candidate struct {
	committingCall
	proof Proof
}

// rank is lower for a better candidate: the stronger proof, then an original before a fork's copy.
func (c candidate) rank() int {
	rank := 2 * slices.Index([]Proof{ByHash, BySubject, ByTrailer}, c.proof)
	if c.event.Copied {
		rank++
	}
	return rank
}

// madeBy returns the one call among the sessions that made the commit. counts says which candidates may be considered.
func madeBy(commit git.Commit, sessions []*digest, counts func(candidate) bool) (candidate, bool) {
	var best []candidate
	for _, session := range sessions {
		for _, call := range session.calls {
			c := candidate{call, call.proof(commit)}
			if c.proof == "" || !counts(c) {
				continue
			}
			if len(best) > 0 && c.rank() < best[0].rank() {
				best = nil
			}
			if len(best) == 0 || c.rank() == best[0].rank() && !slices.ContainsFunc(best, c.isSameCall) {
				best = append(best, c)
			}
		}
	}
	// After an amend, one call holds the author's time and another the committer's. The later one made this commit.
	var maker candidate
	for _, second := range []int64{commit.AuthorTime.Unix(), commit.CommitTime.Unix()} {
		holding := slices.DeleteFunc(slices.Clone(best), func(c candidate) bool { return !c.holds(second) })
		if len(holding) > 1 {
			return candidate{}, false
		}
		if len(holding) == 1 {
			maker = holding[0]
		}
	}
	return maker, maker.proof != ""
}

// isSameCall is true of the copies that several forks hold of one call.
func (c candidate) isSameCall(other candidate) bool {
	return c.event.Copied && cmp.Or(c.event.CallID, c.event.Command) == cmp.Or(other.event.CallID, other.event.Command) && c.Time == other.Time
}

func (c candidate) call() *Call {
	return &Call{Step: c.Step, Command: cut(c.event.Command, maxCommandBytes), Proof: c.proof}
}
