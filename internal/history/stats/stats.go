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
	Month     By = "month"     // the month of the author's time, in this machine's zone, as dates are read
)

// Groupings lists every [By].
var Groupings = []By{Author, Agent, Model, Directory, Week, Month}

// The names of groups that have none of their own.
const (
	NotTraced    = "not traced"
	unknownModel = "unknown model"
	topDirectory = "."
)

// Totals are the figures of some commits, or of a part of them.
type Totals struct {
	// Added counts lines, and Traced those of them whose edit is known.
	Added  int `json:"added"`
	Traced int `json:"traced"`
	// Kept counts the traced lines that the range's last commit still has.
	Kept    int `json:"kept"`
	Commits int `json:"commits"`
	// Usage is what the commits' sessions spent on them. Each token is in one group only.
	Usage transcript.Usage `json:"usage"`
}

// Group is one author's, agent's, model's, directory's, week's or month's part. A commit can count in several.
type Group struct {
	Name string `json:"name"`
	Totals
}

// Report is the answer. Weeks and months are in the order of time, and other groups largest first.
type Report struct {
	Totals
	By     By      `json:"by"`
	Groups []Group `json:"groups"`
	// Incomplete counts the commits whose search failed, or of which a transcript or a file cannot be had.
	Incomplete int `json:"incomplete,omitempty"`
	// Log is what the figures are made of.
	Log []resolver.Commit `json:"-"`
}

// Run adds up some commits. An empty by means [Author].
func Run(ctx context.Context, r *resolver.Resolver, query Query, by By) (Report, error) {
	by = cmp.Or(by, Author)
	if !slices.Contains(Groupings, by) {
		err := fmt.Errorf("%w grouping %.80q", sessionstore.ErrInvalidQuery, by)
		return Report{}, hint.Wrap(err, "group by author, agent, model, directory, week or month")
	}

	figures, err := Count(ctx, r, query)
	return figures.By(by), err
}

// By groups the figures.
func (f Figures) By(by By) Report {
	report := Report{By: by, Groups: []Group{}}
	groups := map[string]*Group{}

	for _, commit := range f.commits {
		for name, part := range commit.partsBy(by) {
			if groups[name] == nil {
				groups[name] = &Group{Name: name}
			}
			groups[name].add(*part)
			groups[name].Commits++
			report.add(*part)
		}

		report.Commits++
		if commit.IsIncomplete() || commit.kept.isIncomplete {
			report.Incomplete++
		}
		report.Log = append(report.Log, commit.Commit)
	}

	for _, name := range slices.Sorted(maps.Keys(groups)) {
		report.Groups = append(report.Groups, *groups[name])
	}
	if by != Week && by != Month {
		slices.SortStableFunc(report.Groups, func(a, b Group) int { return cmp.Compare(b.Added, a.Added) })
	}
	return report
}

func (t *Totals) add(part Totals) {
	t.Added += part.Added
	t.Traced += part.Traced
	t.Kept += part.Kept
	t.Usage = t.Usage.Add(part.Usage)
}
