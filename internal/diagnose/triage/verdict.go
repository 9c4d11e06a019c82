package triage

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"provenance/internal/diagnose/rank"
)

const (
	// sawFailureFactor multiplies the share of a commit whose session saw the failure begin.
	sawFailureFactor = 10
	// maxFailureSuspects keeps a report of many failures and commits small.
	maxFailureSuspects = 20
)

// score orders the suspects, for all failures and for each. Until then they are newest first, as in the ranking.
// sawFailure says, for each, whether its session saw one of the failures begin.
func (r *Report) score(ranking rank.Ranking, sawFailure []bool, priorOf func(sha string) float64) {
	factors := func(countsFor func(commit int) bool) (factors []float64) {
		for commit, saw := range sawFailure {
			factors = append(factors, priorOf(r.Suspects[commit].SHA))
			if saw && countsFor(commit) {
				factors[commit] *= sawFailureFactor
			}
		}
		return factors
	}

	for i, odds := range ranking.ByFailure {
		fitsThis := func(commit int) bool { return fitsBest(ranking.ByFailure, i, commit) }
		r.Failures[i].rank(r.Suspects, sharesOf(odds, factors(fitsThis)), odds)
	}

	isTied := func(s Suspect) bool { return len(s.Reasons) > 0 }
	if !slices.ContainsFunc(r.Suspects, isTied) {
		return
	}
	for i, share := range sharesOf(ranking.Overall, factors(func(int) bool { return true })) {
		r.Suspects[i].Score = share
	}

	// A commit with no reason to give comes after those that have one, and shows no score.
	slices.SortStableFunc(r.Suspects, func(a, b Suspect) int {
		return cmp.Or(min(len(b.Reasons), 1)-min(len(a.Reasons), 1), cmp.Compare(b.Score, a.Score))
	})
	for i := range r.Suspects {
		suspect := &r.Suspects[i]
		suspect.Score = rounded(suspect.Score)
		if !isTied(*suspect) {
			suspect.Score = 0
		}
	}
}

// fitsBest reports whether no other failure points to a commit much more than this one does.
func fitsBest(byFailure []rank.Odds, failure, commit int) bool {
	own := byFailure[failure].Shares[commit]
	return !slices.ContainsFunc(byFailure, func(other rank.Odds) bool { return other.Shares[commit] > 2*own })
}

// sharesOf adds what else is known of each commit, as a factor, to what the log shows.
func sharesOf(odds rank.Odds, factors []float64) []float64 {
	shares := slices.Clone(odds.Shares)
	total := 1.0
	for i, share := range odds.Shares {
		shares[i] *= factors[i]
		total += shares[i] - share
	}

	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// rounded never gives 1, since a log proves nothing.
func rounded(share float64) float64 { return min(math.Round(1000*share)/1000, 0.99) }

// rank orders the commits that have a tie to this failure, and grades the first.
func (f *Failure) rank(commits []Suspect, shares []float64, odds rank.Odds) {
	f.scores = map[string]float64{}
	for i, commit := range commits {
		f.scores[commit.SHA] = shares[i]
		if odds.Tied[i] {
			f.Suspects = append(f.Suspects, commit.SHA)
		}
	}
	slices.SortStableFunc(f.Suspects, func(a, b string) int { return cmp.Compare(f.scores[b], f.scores[a]) })
	f.Suspects = f.Suspects[:min(len(f.Suspects), maxFailureSuspects)]

	switch {
	case len(f.Suspects) == 0:
		f.Evidence = None
	case odds.Borrowed || rounded(f.scores[f.Suspects[0]]) < rank.StrongShare:
		f.Evidence = Weak
	default:
		f.Evidence = Strong
	}
}

func (r *Report) giveVerdict() {
	const unranked = " The commits are listed newest first."
	first := r.Suspects[0]
	subject := "this failure"
	if len(r.Failures) > 1 {
		subject = "these failures"
	}

	switch culprits := r.culprits(); {
	case len(r.Failures) == 0 && len(r.Flaky) > 0:
		r.Evidence = None
		r.Verdict = "Every test that failed passed when it was run again." + unranked
	case len(r.Failures) == 0:
		r.Evidence = None
		r.Verdict = "No failed test or error was recognised in the log." + unranked
	case len(first.Reasons) == 0:
		r.Evidence = None
		r.Verdict = "Nothing ties a commit of this range to the failure: it may be older, or flaky." + unranked
	case len(culprits) > 1:
		r.Evidence = Weak
		r.Verdict = "The failures point to different commits: " + strings.Join(culprits, ", ") + "."
	case first.Score < rank.StrongShare:
		r.Evidence = Weak
		r.Verdict = fmt.Sprintf("The evidence is weak: %.7s is only the best guess for %s.", first.SHA, subject)
	default:
		r.Evidence = Strong
		r.Verdict = fmt.Sprintf("%.7s most likely caused %s.", first.SHA, subject)
	}
}

// culprits returns the short ids of the commits that more likely than not caused some failure.
func (r *Report) culprits() []string {
	var ids []string
	for _, failure := range r.Failures {
		if failure.Evidence == None {
			continue
		}
		first := failure.Suspects[0]
		if failure.Score(first) > 0.5 && !slices.Contains(ids, first[:7]) {
			ids = append(ids, first[:7])
		}
	}
	return ids
}

// Disagree reports whether the failures have different first suspects, so that each is worth naming.
func Disagree(failures []Failure) bool {
	firsts := map[string]bool{}
	for _, failure := range failures {
		if len(failure.Suspects) > 0 {
			firsts[failure.Suspects[0]] = true
		}
	}
	return len(firsts) > 1
}
