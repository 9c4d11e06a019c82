package server

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"provenance/internal/git"
	"provenance/internal/ui/view"
	"provenance/resolver"
	"provenance/sessionstore"
)

func (p pageRequest) session(ctx context.Context) (view.SessionPage, error) {
	query, err := p.sessionQuery()
	if err != nil {
		return view.SessionPage{}, err
	}
	session, tree, err := p.resolver.Find(ctx, p.request.PathValue("id"))
	if err != nil {
		return view.SessionPage{}, err
	}

	// The transcript is worth showing even if its commits cannot be had.
	heading := view.SessionHeading{Session: session, Tree: tree}
	p.resolver.Warn = func(err error) { heading.Problems = append(heading.Problems, err.Error()) }
	log, err := p.resolver.Log(ctx, resolver.Selection{Session: tree.Root.ID})
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		p.resolver.Warn(fmt.Errorf("its commits could not be searched: %w", err))
	}

	heading.Commits = log.Commits
	return p.reader.Session(ctx, heading, query)
}

func (p pageRequest) sessionQuery() (query view.SessionQuery, err error) {
	query = view.SessionQuery{
		Only: view.Only(p.parameters.Get("only")), File: p.parameters.Get("file"), Text: p.parameters.Get("text"),
	}
	if !slices.Contains(view.Kinds, query.Only) {
		const want = "want prompts, failures or edits"
		return query, fmt.Errorf("%w only %.80q: %s", sessionstore.ErrInvalidQuery, query.Only, want)
	}

	if query.Step, err = number(p.parameters, "step", 0, 0, math.MaxInt64); err != nil {
		return query, err
	}
	query.Page, err = p.pageNumber()
	return query, err
}
