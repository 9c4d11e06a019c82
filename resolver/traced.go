package resolver

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/internal/trace/attribution"
)

// tracedCommit is a commit with all that has been found out about it so far.
type tracedCommit struct {
	git.Commit
	// uncommitted is the diff of a change that is no commit yet, and firstChanged when its oldest file was saved.
	uncommitted  *git.Diff
	firstChanged time.Time
	// squashed are the commits of the pull request that it may be the squash of.
	squashed []git.Commit

	links       []*tracedLink
	attribution *attribution.Attribution

	// isSearched says that sessions which it does not name may be linked to it.
	isSearched bool
	// candidates are the sessions of the last search that may have made it.
	candidates []*activity.Outline
	// sessionsBefore counts this machine's sessions that ran in the repository's worktrees shortly before it.
	sessionsBefore int
	// lastEntryHere is the time of the last entry in any of those.
	lastEntryHere int64
	// amender is a call that made it out of a commit that another tree, or a person, had made.
	amender *candidate
	// amends has, by root, the last call that amended any version of it.
	amends map[string]activity.Step
	// excluded are the roots of the copies that end before it.
	excluded []string
	// published has the trees that the remote says wrote it.
	published []string
	// publishedIsGuess says that those wrote other commits, which this one may be the squash of.
	publishedIsGuess bool

	// failure is why a place that may have one of its sessions could not be searched, and unread why its diff could not be had.
	failure, unread error
	absence         Absence
}

// tracedLink is a link with what its tree did.
type tracedLink struct {
	Link
	// outlines are those of its tree, oldest first.
	outlines []*activity.Outline
	// activity is read only for a report that describes the link.
	activity activity.Tree
	// end is the last step that can have gone into the commit.
	end activity.Step
	// endsLate says that this step made the commit, though it was logged at another time.
	endsLate bool
	// endsEarly says that only a copy of the tree is left, which may lack its last steps before the commit.
	endsEarly bool
}

func (l *tracedLink) setMaker(maker candidate) {
	l.MadeBy = maker.call()
	l.end = maker.Step
	l.endsLate = maker.needsDelay
}

// period takes the author's time for when the commit was written, since a rebase keeps that.
func (c *tracedCommit) period() attribution.Period {
	period := attribution.Period{First: c.AuthorTime, Written: c.AuthorTime, Committed: c.CommitTime}
	if !c.firstChanged.IsZero() {
		period.First = c.firstChanged
	}

	for _, squashed := range c.squashed {
		if squashed.AuthorTime.Before(period.First) {
			period.First = squashed.AuthorTime
		}
		if squashed.AuthorTime.After(period.Written) {
			period.Written = squashed.AuthorTime
		}
	}
	return period
}

func (c *tracedCommit) question() *attribution.Question {
	q := &attribution.Question{
		Commit: c.Commit, Diff: c.uncommitted, Period: c.period(), Earlier: c.attribution,
		Linked: map[string]activity.Step{}, Amenders: map[string]activity.Step{},
		IsSearch: c.isSearched, Published: c.published, Excluded: c.excluded,
	}
	for _, link := range c.resolvedLinks() {
		if link.Basis != Edits {
			q.Linked[link.Root.ID] = link.end
		}
	}

	maps.Copy(q.Amenders, c.amends)
	if c.amender != nil {
		q.Amenders[c.amender.Session.RootID] = c.amender.Step
	}
	return q
}

// dropRepeatedLinks keeps one link to a session that a message names both by its id and by an alias.
func (c *tracedCommit) dropRepeatedLinks() {
	isSeen := map[string]bool{}
	c.links = slices.DeleteFunc(c.links, func(link *tracedLink) bool {
		isRepeat := isSeen[link.ID]
		isSeen[link.ID] = true
		return isRepeat
	})
}

// extendToAmend moves the end of each link whose tree has lines that came in after the author's time.
func (c *tracedCommit) extendToAmend() {
	for _, link := range c.resolvedLinks() {
		if link.MadeBy == nil && c.attribution.Writer(link.Root.ID).IsAmended {
			link.end = attribution.EndOf(c.CommitTime)
		}
	}
}

func (c *tracedCommit) resolvedLinks() []*tracedLink {
	return slices.DeleteFunc(slices.Clone(c.links), func(link *tracedLink) bool { return link.Status != Resolved })
}

func (c *tracedCommit) linkTo(rootID string) *tracedLink {
	for _, link := range c.links {
		if link.ID == rootID || link.Root.ID == rootID {
			return link
		}
	}
	return nil
}

func (c *tracedCommit) fail(cause error, format string, args ...any) {
	if cause != nil && c.failure == nil {
		c.failure = fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), cause)
	}
}

func (c *tracedCommit) report() Commit {
	commit := Commit{
		SHA:          c.SHA,
		Subject:      c.Subject,
		Author:       c.Author,
		Time:         c.CommitTime.UnixMilli(),
		AuthorTime:   c.AuthorTime.UnixMilli(),
		Sessions:     []Link{},
		Absence:      c.absence,
		SearchFailed: c.failure != nil,
		DiffUnread:   c.unread != nil,
		attribution:  c.attribution,
	}

	for _, link := range c.links {
		if link.Status == Resolved {
			writer := c.attribution.Writer(link.Root.ID)
			link.Lines, link.Removed, link.Until = writer.Added, writer.Removed, link.end.Time
			commit.Added = c.attribution.Added()
		}
		commit.Sessions = append(commit.Sessions, link.Link)
	}
	return commit
}

// only returns those of the commits that pass a test.
func only(commits []*tracedCommit, passes func(*tracedCommit) bool) []*tracedCommit {
	return slices.DeleteFunc(slices.Clone(commits), func(commit *tracedCommit) bool { return !passes(commit) })
}
