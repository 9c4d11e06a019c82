package stats

import (
	"maps"
	"slices"

	"provenance/internal/trace/attribution"
	"provenance/resolver"
	"provenance/transcript"
)

// spender is one model in one tree.
type spender struct{ rootID, model string }

// spending is what a spender used for one commit.
type spending struct {
	spender
	usage transcript.Usage
}

// ledger has what has been counted so far, so that no token counts twice.
type ledger map[spender]transcript.Usage

// charge returns what a commit's trees have spent since they were last charged, and notes it as counted.
func (l ledger) charge(commit resolver.Commit) (spendings []spending) {
	for _, link := range commit.Sessions {
		for _, model := range slices.Sorted(maps.Keys(link.UsageByModel)) {
			who := spender{link.Root.ID, model}
			total := link.UsageByModel[model]

			if more := total.Sub(l[who]); Tokens(more) > 0 {
				spendings = append(spendings, spending{who, more})
				l[who] = total
			}
		}
	}
	return spendings
}

// Tokens counts every kind of token.
func Tokens(u transcript.Usage) int64 { return u.Input + u.Output + u.CacheRead + u.CacheWrite }

// byFile divides the usage among a commit's files.
func (s spending) byFile(change *attribution.Attribution) map[string]transcript.Usage {
	if change == nil || len(change.Files) == 0 {
		return map[string]transcript.Usage{"": s.usage}
	}
	weights, total := s.weightsOf(change)

	// Each share is the difference of two running totals, so that rounding loses no token.
	shares := map[string]transcript.Usage{}
	var given transcript.Usage
	var weighed int64
	for i, file := range change.Files {
		if weights[i] > 0 {
			weighed += weights[i]
			due := fraction(s.usage, weighed, total)
			shares[file.Path] = shares[file.Path].Add(due.Sub(given))
			given = due
		}
	}
	return shares
}

// weightsOf counts the lines that the tree wrote in each of a commit's files. If it wrote none, the files count alike.
func (s spending) weightsOf(change *attribution.Attribution) (weights []int64, total int64) {
	weights = make([]int64, len(change.Files))
	for i, file := range change.Files {
		for _, run := range file.AddedBy {
			if change.Edits[run.Edit].RootID == s.rootID {
				weights[i] += int64(run.Count)
				total += int64(run.Count)
			}
		}
	}

	if total == 0 {
		return slices.Repeat([]int64{1}, len(weights)), int64(len(weights))
	}
	return weights, total
}

func fraction(u transcript.Usage, part, whole int64) transcript.Usage {
	return transcript.Usage{
		Input:      u.Input * part / whole,
		Output:     u.Output * part / whole,
		CacheRead:  u.CacheRead * part / whole,
		CacheWrite: u.CacheWrite * part / whole,
		Cost:       u.Cost * float64(part) / float64(whole),
	}
}
