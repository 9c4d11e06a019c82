package server

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"provenance/internal/git"
	"provenance/internal/history/stats"
	"provenance/internal/privacy"
	"provenance/internal/ui/view"
	"provenance/resolver"
	"provenance/sessionstore"
)

// home lists the root sessions, or given words, searches them.
func (p pageRequest) home(ctx context.Context) (any, error) {
	if text := cmp.Or(p.parameters.Get("q"), p.parameters.Get("search")); text != "" {
		p.parameters.Set("q", text)
		return p.search(ctx)
	}

	number, err := p.pageNumber()
	if err != nil {
		return nil, err
	}
	roots, err := p.roots(ctx)
	if err != nil {
		return nil, err
	}

	updated := func(session sessionstore.Session) int64 { return session.Time.Updated }
	list, err := view.ListOf(roots, updated, number, func(sessions []sessionstore.Session) (listed []view.ListedSession, err error) {
		listings, err := p.resolver.Store.Listings(ctx, sessions)
		for i, listing := range listings {
			listed = append(listed, view.ListedSession{Session: sessions[i], Subagents: listing.Children})
		}
		return privacy.Redacted(ctx, p.gate, listed), err
	})
	return view.SessionList{List: list, Choices: view.Choices{Agents: p.resolver.Store.Agents()}}, err
}

// roots returns all those that the filters take, the last updated first.
func (p pageRequest) roots(ctx context.Context) ([]sessionstore.Session, error) {
	filters, err := p.parseSearch(ctx, p.parameters)
	if err != nil {
		return nil, err
	}

	if err := p.resolver.Store.Refresh(ctx); err != nil {
		return nil, err
	}
	return p.resolver.Store.All(ctx, sessionstore.Query{
		Parent: sessionstore.Roots(), Agent: filters.Agent, Under: filters.Under, Since: filters.Since, Until: filters.Until,
	})
}

func (p pageRequest) history(ctx context.Context) (page view.History, err error) {
	number, err := p.pageNumber()
	if err != nil {
		return page, err
	}
	query, err := p.commitQuery()
	if err != nil {
		return page, err
	}
	commits, err := p.repo.Authorships(ctx, cmp.Or(query.Revision, "HEAD"))
	if err != nil {
		return page, err
	}
	page.Choices = p.choicesAmong(ctx, commits)

	commits = slices.DeleteFunc(commits, func(commit git.Authorship) bool { return !query.Takes(commit) })
	if query.Agent != "" { // only tracing them all shows which have it
		traced, err := p.trace(ctx, commits)
		if err != nil {
			return page, err
		}
		commits = slices.DeleteFunc(commits, func(commit git.Authorship) bool { return !query.HasAgent(traced[commit.SHA]) })
	}

	written := func(commit git.Authorship) int64 { return commit.Time }
	page.List, err = view.ListOf(commits, written, number, func(commits []git.Authorship) (listed []resolver.Commit, err error) {
		traced, err := p.trace(ctx, commits)
		for _, commit := range commits {
			listed = append(listed, traced[commit.SHA])
		}
		return privacy.Redacted(ctx, p.gate, listed), err
	})
	return page, err
}

// trace returns commits with their sessions, by id.
func (p pageRequest) trace(ctx context.Context, commits []git.Authorship) (map[string]resolver.Commit, error) {
	if len(commits) == 0 {
		return nil, nil
	}

	var selection resolver.Selection
	for _, commit := range commits {
		selection.Commits = append(selection.Commits, commit.SHA)
	}
	log, err := p.resolver.Log(ctx, selection)

	traced := map[string]resolver.Commit{}
	for _, commit := range log.Commits {
		traced[commit.SHA] = commit
	}
	return traced, err
}

func (p pageRequest) commitQuery() (stats.Query, error) {
	query, err := statsQuery(p.parameters)
	query.Author, query.Agent = p.parameters.Get("author"), p.parameters.Get("agent")
	return query, err
}

func (p pageRequest) choicesAmong(ctx context.Context, commits []git.Authorship) view.Choices {
	var authors []string
	for _, commit := range commits {
		authors = append(authors, commit.Author)
	}
	slices.Sort(authors)
	return privacy.Redacted(ctx, p.gate, view.Choices{Agents: p.resolver.Store.Agents(), Authors: slices.Compact(authors)})
}

func (p pageRequest) statistics(ctx context.Context) (view.Statistics, error) {
	query, err := p.commitQuery()
	if err != nil {
		return view.Statistics{}, err
	}
	figures, err := p.resolver.Figures(ctx, query)
	if err != nil {
		return view.Statistics{}, err
	}

	commits, err := p.repo.Authorships(ctx, cmp.Or(query.Revision, "HEAD"))
	if errors.Is(err, git.ErrUnknownRevision) { // it is a month
		commits, err = p.repo.Authorships(ctx, "HEAD")
	}
	page := privacy.Redacted(ctx, p.gate, view.StatisticsOf(figures))
	page.Choices = p.choicesAmong(ctx, commits)
	return page, err
}
