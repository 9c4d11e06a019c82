// Package stats adds up how many of some commits' lines are traced to agents, and what those spent.
//
// A line that is not traced may be a person's, a tool's, or that of a session whose transcript is gone.
package stats

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"provenance/internal/base/hint"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// By is what the lines are grouped by.
type By string

// The groupings.
const (
	Author    By = "author"
	Agent     By = "agent"
	Model     By = "model"
	Directory By = "directory" // the first part of the path
	Week      By = "week"      // the ISO week of the author's time, in UTC
)

// Groupings lists every [By].
var Groupings = []By{Author, Agent, Model, Directory, Week}

// The names of groups that have none of their own.
const (
	NotTraced    = "not traced"
	unknownModel = "unknown model"
	topDirectory = "."
)

// Totals are the figures of some commits, or of a part of them.
type Totals struct {
	// Added counts lines, and Traced those of them whose edit is known.
	Added   int `json:"added"`
	Traced  int `json:"traced"`
	Commits int `json:"commits"`
	// Usage is what the commits' sessions spent up to the last of them. Each token is in one group only.
	Usage transcript.Usage `json:"usage"`
}

// Group is one author's, agent's, model's, directory's or week's part. A commit can count in several.
type Group struct {
	Name string `json:"name"`
	Totals
}

// Report is the answer. Weeks are in the order of time, and other groups largest first.
type Report struct {
	Totals
	By     By      `json:"by"`
	Groups []Group `json:"groups"`
	// Incomplete counts the commits whose search failed, or that name a session whose transcript cannot be had.
	Incomplete int `json:"incomplete,omitempty"`
	// Log is what the figures are made of.
	Log resolver.Report `json:"-"`
}

// Run adds up a range, or a commit's whole history. An empty revision means HEAD, and an empty by, [Author].
func Run(ctx context.Context, r *resolver.Resolver, revision string, by By) (Report, error) {
	by = cmp.Or(by, Author)
	if !slices.Contains(Groupings, by) {
		err := fmt.Errorf("%w grouping %.80q", sessionstore.ErrInvalidQuery, by)
		return Report{}, hint.Wrap(err, "group by author, agent, model, directory or week")
	}

	log, err := r.Log(ctx, resolver.Selection{Revision: revision, CountsLines: true})
	if err != nil {
		return Report{}, err
	}
	return Of(log, by), nil
}

// Of adds up a log that counts lines.
func Of(log resolver.Report, by By) Report {
	report := Report{By: by, Groups: []Group{}, Log: log}
	groups := map[string]*Group{}
	counted := ledger{}

	// Oldest first, so that each commit gets the tokens that were spent since the one before.
	// Reversing first keeps commits of the same second in their order.
	commits := slices.Clone(log.Commits)
	slices.Reverse(commits)
	slices.SortStableFunc(commits, func(a, b resolver.Commit) int { return cmp.Compare(a.AuthorTime, b.AuthorTime) })

	for _, commit := range commits {
		for name, part := range partsOf(commit, counted.charge(commit), by) {
			if groups[name] == nil {
				groups[name] = &Group{Name: name}
			}
			groups[name].add(*part)
			groups[name].Commits++
			report.add(*part)
		}

		report.Commits++
		if commit.IsIncomplete() {
			report.Incomplete++
		}
	}

	for _, name := range slices.Sorted(maps.Keys(groups)) {
		report.Groups = append(report.Groups, *groups[name])
	}
	if by != Week {
		slices.SortStableFunc(report.Groups, func(a, b Group) int { return cmp.Compare(b.Added, a.Added) })
	}
	return report
}

func (t *Totals) add(part Totals) {
	t.Added += part.Added
	t.Traced += part.Traced
	t.Usage = t.Usage.Add(part.Usage)
}
