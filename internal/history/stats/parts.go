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

// partsBy divides a commit's lines, and what was spent on it, among the groups.
func (c countedCommit) partsBy(by By) parts {
	commit := c.Commit
	tracedTo := func(path, rootID, model string) origin {
		from := origin{path: path, agent: commit.Attribution().Writer(rootID).Agent, model: cmp.Or(model, unknownModel)}
		if link := commit.LinkTo(rootID); link != nil {
			from.agent = link.Root.Agent
		}
		return from
	}

	p := parts{}
	partFor := func(from origin) *Totals { return p.of(by.groupName(commit, from)) }

	for file := range commit.Attribution().AllFiles() {
		untraced := file.Added
		for i, run := range file.AddedBy {
			edit := commit.Attribution().Edits[run.Edit]
			partFor(tracedTo(file.Path, edit.RootID, edit.Model)).add(Totals{Added: run.Count, Traced: run.Count, Kept: c.kept.byRun[runAt{file.Path, i}]})
			untraced -= run.Count
		}
		if untraced > 0 {
			partFor(origin{path: file.Path, agent: NotTraced, model: NotTraced}).Added += untraced
		}
	}

	for _, spent := range c.spendings {
		for path, usage := range spent.byFile(commit.Attribution()) {
			part := partFor(tracedTo(path, spent.rootID, spent.model))
			part.Usage = part.Usage.Add(usage)
		}
	}

	// A commit that adds nothing is still its author's, its week's and its agent's.
	switch by {
	case Author, Week, Month:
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
	case Month:
		return time.UnixMilli(commit.AuthorTime).Format("2006-01")
	default:
		return commit.Author
	}
}
