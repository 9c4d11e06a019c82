package resolver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"provenance/internal/base/parallel"
	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/transcript"
)

// Selection says which commits [Resolver.Log] reports on.
type Selection struct {
	// Revision is a range, or a commit that stands for its whole history. Empty means HEAD.
	Revision string
	// Commits, if there are any, take the place of Revision. They are whole ids.
	Commits []string
	// Session keeps only the commits that are linked to its tree. Without a Revision, every branch is searched.
	Session string
	// Since, if set, leaves out the history that was committed before it.
	Since time.Time
	// Limit, if above zero, keeps only so many of the newest commits.
	Limit int
	// CountsLines asks for the Attribution of every commit, and for each link's tokens.
	CountsLines bool
}

// Log lists commits, newest first, each with every session that made it or wrote its lines.
// A link has its tree and its count of lines, but not the rest of what [Resolver.Resolve] says.
func (r *Resolver) Log(ctx context.Context, selection Selection) (Report, error) {
	t := r.newTracing(ctx)
	defer t.close()

	// Git lists the history while the session is looked for.
	var selected []git.Commit
	var listing errgroup.Group
	listing.Go(func() (err error) {
		selected, err = t.selectHistory(ctx, selection)
		return err
	})
	tree, err := t.findTree(ctx, selection.Session)
	if err := cmp.Or(err, listing.Wait()); err != nil {
		return Report{}, err
	}
	if selection.Session != "" {
		selected = t.narrowTo(ctx, tree.outlines, selected)
	}

	commits := t.withMentions(selected)
	if err := t.link(ctx, commits, selection.CountsLines); err != nil {
		return Report{}, err
	}
	isWanted := func(c *tracedCommit) bool { return selection.Session == "" || c.linkTo(tree.Root.ID) != nil }
	commits = only(commits, func(c *tracedCommit) bool { return isWanted(c) || c.failure != nil || c.unread != nil })
	if err := t.explain(ctx, commits); err != nil {
		return Report{}, err
	}
	if selection.CountsLines {
		if err := t.countTokens(ctx, commits); err != nil {
			return Report{}, err
		}
	}

	report := Report{Commits: []Commit{}}
	for _, commit := range commits {
		if isWanted(commit) {
			report.Commits = append(report.Commits, commit.report())
		} else if commit.failure != nil {
			t.warn(ctx, commit.failure, "%.7s may be one of the session's", commit.SHA)
		}
	}

	if selection.Limit > 0 {
		report.Commits = report.Commits[:min(len(report.Commits), selection.Limit)]
	}
	return report, nil
}

// findTree returns the tree that has a session, or a zero one for no id.
func (t *tracing) findTree(ctx context.Context, id string) (found outlinedTree, err error) {
	if id == "" {
		return found, nil
	}
	if _, found.Tree, err = t.Find(ctx, id); err == nil {
		found.outlines, err = t.outlinesOf(ctx, found.Tree)
	}
	return found, err
}

// selectHistory returns the commits of a selection, before they are narrowed to its session.
func (t *tracing) selectHistory(ctx context.Context, selection Selection) ([]git.Commit, error) {
	if len(selection.Commits) > 0 {
		return t.history.Commits(ctx, selection.Commits)
	}

	commits, err := t.history.Select(ctx, cmp.Or(selection.Revision, "HEAD"))
	if err != nil {
		return nil, err
	}

	if isRange := len(commits) != 1 || strings.Contains(selection.Revision, ".."); !isRange {
		arguments := []string{commits[0].SHA}
		if selection.Session != "" && selection.Revision == "" {
			arguments = append(arguments, "--branches", "--remotes")
		}
		if selection.Session == "" && selection.Limit > 0 {
			arguments = append(arguments, fmt.Sprint("--max-count=", selection.Limit))
		}
		if !selection.Since.IsZero() {
			arguments = append(arguments, fmt.Sprint("--max-age=", selection.Since.Unix()))
		}
		if commits, err = t.history.List(ctx, arguments...); err != nil {
			return nil, err
		}
	}

	if selection.Session == "" && selection.Limit > 0 {
		commits = commits[:min(len(commits), selection.Limit)]
	}
	return commits, nil
}

// narrowTo spares the search for one tree's commits those in which it can have had no hand. The attributor has no other tree yet.
func (t *tracing) narrowTo(ctx context.Context, tree []*activity.Outline, commits []git.Commit) []git.Commit {
	isKept := map[string]bool{}
	var followEdits []git.Commit
	for _, commit := range commits {
		if isKept[commit.SHA] = t.mayHaveMade(tree, commit); !isKept[commit.SHA] && followsEdit(tree, commit) {
			followEdits = append(followEdits, commit)
		}
	}
	for i, isUntouched := range t.attributor.Untouched(ctx, followEdits) {
		isKept[followEdits[i].SHA] = !isUntouched
	}
	return slices.DeleteFunc(commits, func(commit git.Commit) bool { return !isKept[commit.SHA] })
}

// mayHaveMade reports whether anything but its edits may link a tree to a commit.
func (t *tracing) mayHaveMade(tree []*activity.Outline, commit git.Commit) bool {
	reach := (&tracedCommit{Commit: commit}).period().Reach()
	message := strings.ToLower(commit.Message)
	mayBeSquash := !t.NoFetch && (len(commit.Parents) > 1 || commit.AuthorEmail != commit.CommitterEmail || pullRequestOf(commit) != "")
	isNearCommit := func(call activity.CommitCall) bool {
		return isNear(&call, commit.AuthorTime) || isNear(&call, commit.CommitTime)
	}

	return slices.ContainsFunc(tree, func(session *activity.Outline) bool {
		alias := session.Metadata.Alias
		isNamed := strings.Contains(message, strings.ToLower(session.ID)) || (alias != "" && strings.Contains(commit.Message, alias))
		if isNamed || (mayBeSquash && reach.Latest >= session.Time.Created) {
			return true
		}
		return reach.Follows(session.Time) && (session.Unread != nil || slices.ContainsFunc(session.Commits, isNearCommit))
	})
}

// followsEdit reports whether a tree edited any file in time for a commit.
func followsEdit(tree []*activity.Outline, commit git.Commit) bool {
	reach := (&tracedCommit{Commit: commit}).period().Reach()
	isInTime := func(edit activity.EditOutline) bool { return reach.Earliest <= edit.Time && edit.Time <= reach.Latest }

	return slices.ContainsFunc(tree, func(session *activity.Outline) bool {
		return reach.Follows(session.Time) && slices.ContainsFunc(session.Edits, isInTime)
	})
}

// countTokens gives each link what its tree had spent by the commit.
func (t *tracing) countTokens(ctx context.Context, commits []*tracedCommit) error {
	type linkAt struct {
		*tracedLink
		lastSecond int64
	}
	byRoot := map[string][]linkAt{}
	for _, commit := range commits {
		for _, link := range commit.resolvedLinks() {
			link.UsageByModel = map[string]transcript.Usage{}
			byRoot[link.Root.ID] = append(byRoot[link.Root.ID], linkAt{link, link.lastSecond(commit)})
		}
	}

	return parallel.Each(ctx, slices.Collect(maps.Values(byRoot)), func(_ int, links []linkAt) error {
		for _, outline := range links[0].outlines {
			session := t.reader.Spending(ctx, t.StoreOf(links[0].Tree), outline)
			for _, link := range links {
				session.AddUsageByModel(link.UsageByModel, link.lastSecond)
			}
		}
		return nil
	})
}
