package stats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"provenance/internal/git"
	"provenance/internal/session/dates"
	"provenance/resolver"
)

// Query says which commits to count.
type Query struct {
	// Revision is a range, a commit that stands for its whole history, or a month. Empty means HEAD.
	Revision string
	// Period keeps the commits that were written in it.
	Period dates.Period
	// Author keeps the commits of the author with that name, and Agent those that one of its sessions had a part in.
	Author, Agent string
}

// Takes reports whether a commit has the query's period and author.
func (q Query) Takes(commit git.Authorship) bool {
	return q.Period.Has(commit.Time) && (q.Author == "" || q.Author == commit.Author)
}

// HasAgent reports whether a commit has the query's agent.
func (q Query) HasAgent(commit resolver.Commit) bool {
	return q.Agent == "" || slices.ContainsFunc(commit.Sessions, func(link resolver.Link) bool { return link.Agent == q.Agent })
}

// Figures are what some commits added and cost, before they are grouped.
type Figures struct{ commits []countedCommit }

type countedCommit struct {
	resolver.Commit
	spendings []spending
	kept      keptLines
}

// Count traces the commits of a query.
func Count(ctx context.Context, r *resolver.Resolver, query Query) (Figures, error) {
	log, err := r.Log(ctx, resolver.Selection{Revision: query.Revision, Since: query.Period.Since, CountsLines: true})
	if month, notMonth := dates.Parse(query.Revision, query.Revision); errors.Is(err, git.ErrUnknownRevision) && notMonth == nil && query.Revision != "" {
		return Count(ctx, r, Query{Period: month, Author: query.Author, Agent: query.Agent})
	}
	if err != nil || len(log.Commits) == 0 {
		return Figures{}, err
	}

	// Each of these waits for git.
	var kept []keptLines
	var counting errgroup.Group
	counting.Go(func() (err error) {
		kept, err = countKept(ctx, r, log.Commits)
		return err
	})
	spendings, err := charge(ctx, r, query, log.Commits)
	if err := cmp.Or(counting.Wait(), err); err != nil {
		return Figures{}, err
	}

	var figures Figures
	for i, commit := range log.Commits {
		if query.Takes(git.Authorship{Author: commit.Author, Time: commit.AuthorTime}) && query.HasAgent(commit) {
			figures.commits = append(figures.commits, countedCommit{commit, spendings[commit.SHA], kept[i]})
		}
	}
	return figures, nil
}

// charge gives each commit the tokens that its trees spent since their commit before. That one may
// lie outside the range, so a commit has the same tokens in every range.
func charge(ctx context.Context, r *resolver.Resolver, query Query, commits []resolver.Commit) (map[string][]spending, error) {
	outside, err := outsideOf(ctx, r, query, commits)
	if err != nil {
		return nil, err
	}

	lastStep := func(commit resolver.Commit) (until int64) {
		for _, link := range commit.Sessions {
			until = max(until, link.Until)
		}
		return until
	}
	all := slices.DeleteFunc(slices.Concat(commits, outside), func(commit resolver.Commit) bool { return len(commit.Sessions) == 0 })
	slices.SortFunc(all, func(a, b resolver.Commit) int {
		return cmp.Or(cmp.Compare(a.AuthorTime, b.AuthorTime), cmp.Compare(lastStep(a), lastStep(b)), cmp.Compare(a.SHA, b.SHA))
	})

	spendings := map[string][]spending{}
	counted := ledger{}
	for _, commit := range all {
		spendings[commit.SHA] = counted.charge(commit)
	}
	return spendings, nil
}

// outsideOf returns the other commits, of HEAD or of the range's own history, that the range's sessions may have made first.
func outsideOf(ctx context.Context, r *resolver.Resolver, query Query, commits []resolver.Commit) ([]resolver.Commit, error) {
	if isAllOfHead := cmp.Or(query.Revision, "HEAD") == "HEAD" && query.Period.Since.IsZero(); isAllOfHead {
		return nil, nil
	}

	isInside := map[string]bool{}
	var began, ended int64 = math.MaxInt64, 0
	for _, commit := range commits {
		isInside[commit.SHA] = true
		for _, link := range commit.Sessions {
			if link.Status == resolver.Resolved {
				began, ended = min(began, link.Root.Time.Created), max(ended, commit.AuthorTime)
			}
		}
	}
	if ended == 0 {
		return nil, nil
	}

	history, err := git.Repo{Dir: r.Dir}.AuthorTimes(ctx, fmt.Sprint("--max-age=", began/1000), "HEAD", commits[0].SHA)
	if err != nil {
		return nil, err
	}
	var ids []string
	for id, written := range history {
		if !isInside[id] && written.UnixMilli() <= ended {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}

	log, err := r.Log(ctx, resolver.Selection{Commits: ids, CountsLines: true})
	return log.Commits, err
}
