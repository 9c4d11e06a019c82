package triage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"provenance/internal/base/hint"
	"provenance/internal/git"
)

const maxCommits = 1000

// Range is the commits that Tip reaches and Base does not.
type Range struct {
	// Name is for people, and From says what chose the range.
	Name string
	From Source
	// Base and Tip are whole ids. A first commit has no Base.
	Base, Tip string
}

// Source is what chose a range.
type Source string

// The sources.
const (
	FromArgument      Source = "argument"
	FromPassingRun    Source = "last passing run"
	FromPullRequest   Source = "pull request"
	FromPush          Source = "push"
	FromUpstream      Source = "upstream"
	FromDefaultBranch Source = "default branch"
	FromRecentCommits Source = "recent commits"
)

// Revision returns the range as git takes it.
func (r Range) Revision() string {
	if r.Base == "" {
		return r.Tip
	}
	return r.Base + ".." + r.Tip
}

// ErrEmptyRange is for a range that was asked for by name.
var ErrEmptyRange = errors.New("has no commits")

// readRange takes A..B, or one commit, and fetches what a shallow clone lacks of it.
func readRange(ctx context.Context, history *git.History, name string, from Source) (Range, error) {
	// A forge writes a pull request's commits as A...B.
	first, last, isRange := strings.Cut(strings.Replace(name, "...", "..", 1), "..")
	if !isRange {
		last = first
	}
	first = cmp.Or(first, "HEAD")
	last = cmp.Or(last, "HEAD")

	// After a fetch, history has no reflogs and no upstream, so both ends are looked up before one.
	baseID := lookUp(ctx, history.Repo, first)
	tipID := lookUp(ctx, history.Repo, last)

	tip, err := findCommit(ctx, history, cmp.Or(tipID, last))
	if err != nil {
		return Range{}, err
	}

	chosen := Range{Name: name, From: from, Tip: tip.SHA}
	switch {
	case isRange:
		base, err := findCommit(ctx, history, cmp.Or(baseID, first))
		if err != nil {
			return Range{}, err
		}
		chosen.Base = base.SHA
	case len(tip.Parents) > 0:
		chosen.Base = tip.Parents[0]
	default:
		return chosen, nil
	}

	commits, err := history.Between(ctx, []string{chosen.Base}, []string{chosen.Tip})
	switch {
	case err != nil:
		return Range{}, err
	case len(commits) == 0:
		return Range{}, hint.Wrap(fmt.Errorf("the range %s %w", name, ErrEmptyRange),
			"leave it out, or write it as GOOD..BAD, such as HEAD~10..HEAD")
	case len(commits) > maxCommits:
		err := fmt.Errorf("the range %s has %d commits, over the limit of %d", name, len(commits), maxCommits)
		return Range{}, hint.Wrap(err, "start it at the last commit that passed")
	}

	// A base that was fetched is gone once history is closed, but the clone may have the fork point.
	if isRange && baseID == "" {
		forks, err := history.Line(ctx, "merge-base", "--all", chosen.Base, chosen.Tip)
		if err == nil && git.IsWholeID(forks) {
			chosen.Base = forks
		}
	}
	return chosen, nil
}

// lookUp returns the id of a commit that the clone has, or "".
func lookUp(ctx context.Context, repo git.Repo, revision string) string {
	id, _ := repo.CommitID(ctx, revision) // findCommit reports the cause
	return id
}

// findCommit reads a commit, and fetches it if a shallow clone lacks it.
func findCommit(ctx context.Context, history *git.History, revision string) (git.Commit, error) {
	commits, err := history.Repo.Select(ctx, revision)
	if errors.Is(err, git.ErrUnknownRevision) && revision != "HEAD" {
		if err := history.FetchFor(ctx, revision); err != nil {
			return git.Commit{}, fmt.Errorf("find %.80q: %w", revision, err)
		}
		commits, err = history.Repo.Select(ctx, revision)
	}

	if err == nil && len(commits) != 1 {
		err = hint.Wrap(fmt.Errorf("%.80q is not one commit", revision),
			"write the range as GOOD..BAD, such as HEAD~10..HEAD")
	}
	if err != nil {
		return git.Commit{}, err
	}
	return commits[0], nil
}
