package stats

import (
	"maps"
	"slices"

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

// spentOn returns what a commit's trees had spent by its time, and no earlier commit has been given.
func (l ledger) spentOn(commit resolver.Commit) (spendings []spending) {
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

// byFile divides the usage among a commit's files, by the lines that the tree wrote in each.
// If it wrote none, the files count alike.
func (s spending) byFile(commit resolver.Commit) map[string]transcript.Usage {
	weights := make([]int64, len(commit.Changes))
	var total int64
	for i, change := range commit.Changes {
		for _, line := range change.Traced {
			if line.RootID == s.rootID {
				weights[i]++
				total++
			}
		}
	}
	if len(weights) == 0 {
		return map[string]transcript.Usage{"": s.usage}
	}
	if total == 0 {
		total = int64(len(weights))
		weights = slices.Repeat([]int64{1}, len(weights))
	}

	// Each share is the difference of two running totals, so that rounding loses no token.
	shares := map[string]transcript.Usage{}
	var given transcript.Usage
	var weighed int64
	for i, change := range commit.Changes {
		if weights[i] > 0 {
			weighed += weights[i]
			due := fraction(s.usage, weighed, total)
			shares[change.Path] = due.Sub(given)
			given = due
		}
	}
	return shares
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
