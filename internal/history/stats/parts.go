package stats

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"provenance/resolver"
)

// parts are one commit's figures, by the name of their group.
type parts map[string]*Totals

// of returns a group's part, which it adds if there is none yet.
func (p parts) of(name string) *Totals {
	if p[name] == nil {
		p[name] = &Totals{}
	}
	return p[name]
}

// An origin is where some lines or tokens of a commit belong.
type origin struct{ path, agent, model string }

// partsOf divides a commit's lines, and what was spent on it, among the groups.
func partsOf(commit resolver.Commit, spendings []spending, by By) parts {
	agents := map[string]string{}
	for _, link := range commit.Sessions {
		agents[link.Root.ID] = link.Root.Agent
	}
	tracedTo := func(path, rootID, model string) origin {
		return origin{path: path, agent: agents[rootID], model: cmp.Or(model, unknownModel)}
	}

	p := parts{}
	partFor := func(from origin) *Totals { return p.of(by.groupName(commit, from)) }

	for _, change := range commit.Changes {
		for _, line := range change.Traced {
			part := partFor(tracedTo(change.Path, line.RootID, line.Model))
			part.Added++
			part.Traced++
		}
		if untraced := change.Added - len(change.Traced); untraced > 0 {
			partFor(origin{path: change.Path, agent: NotTraced, model: NotTraced}).Added += untraced
		}
	}

	for _, spent := range spendings {
		for path, usage := range spent.byFile(commit) {
			part := partFor(tracedTo(path, spent.rootID, spent.model))
			part.Usage = part.Usage.Add(usage)
		}
	}

	// A commit that adds nothing is still its author's, its week's and its agent's.
	switch by {
	case Author, Week:
		partFor(origin{})
	case Agent:
		for _, link := range commit.Sessions {
			if link.Status == resolver.Resolved {
				partFor(origin{agent: link.Root.Agent})
			}
		}
	}
	return p
}

func (by By) groupName(commit resolver.Commit, from origin) string {
	switch by {
	case Agent:
		return from.agent
	case Model:
		return from.model
	case Directory:
		if directory, _, isBelowTop := strings.Cut(from.path, "/"); isBelowTop {
			return directory
		}
		return topDirectory
	case Week:
		year, week := time.UnixMilli(commit.AuthorTime).UTC().ISOWeek()
		return fmt.Sprintf("%d-W%02d", year, week)
	default:
		return commit.Author
	}
}
