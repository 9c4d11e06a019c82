package server

import (
	"context"
	"fmt"
	"math"
	"slices"

	"provenance/internal/privacy"
	"provenance/internal/service"
	"provenance/internal/ui/view"
	"provenance/sessionstore"
)

// home lists the root sessions, or with the parameter search, searches.
func (p pageRequest) home(ctx context.Context) (any, error) {
	if text := p.parameters.Get("search"); text != "" {
		p.parameters.Set("q", text)
		return p.search(ctx)
	}

	query := sessionstore.Query{Parent: sessionstore.Roots(), Cursor: p.parameters.Get("cursor")}
	page, err := service.List(ctx, p.resolver.Store, query)
	if err != nil {
		return nil, err
	}

	var shown view.SessionList
	if cursor := page.Cursor.Previous; cursor != nil {
		shown.Newer = *cursor
	}
	if cursor := page.Cursor.Next; cursor != nil {
		shown.Older = *cursor
	}
	shown.Sessions, err = p.listed(ctx, page.Data)
	return shown, err
}

func (p pageRequest) listed(ctx context.Context, sessions []sessionstore.Session) ([]view.ListedSession, error) {
	listings, err := p.resolver.Store.Listings(ctx, sessions)
	if err != nil {
		return nil, err
	}

	var listed []view.ListedSession
	for i, session := range privacy.Redacted(ctx, p.gate, sessions) {
		listed = append(listed, view.ListedSession{Session: session, Subagents: listings[i].Children})
	}
	return listed, nil
}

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
	heading := view.SessionHeading{Session: session}
	heading.Commits, heading.Problems = p.commitsOf(ctx, tree)
	return p.reader.Session(ctx, tree, heading, query)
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
