package server

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"provenance/internal/privacy"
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
	page, err := list(ctx, p.resolver.Store, query)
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

func (p pageRequest) search(ctx context.Context) (view.SearchPage, error) {
	page := view.SearchPage{Text: strings.TrimSpace(p.parameters.Get("q"))}
	for _, source := range p.resolver.Store.Sources() {
		page.Agents = append(page.Agents, source.Name())
	}
	if page.Text == "" {
		return page, nil
	}

	query, err := p.parseSearch(ctx, p.parameters)
	if err != nil {
		return page, err
	}
	found, err := redactedSearch(ctx, p.Search, p.gate, query)
	if err != nil {
		return page, err
	}
	page.Older = found.Next
	page.Groups = view.GroupHits(privacy.Redacted(ctx, p.gate, found.Hits))
	page.Warnings = privacy.Redacted(ctx, p.gate, found.Warnings)

	// A title that the agent made up stands in no step.
	if query.Cursor == "" && query.File == "" && query.Since.IsZero() {
		err = p.addTitled(ctx, &page, sessionstore.Query{Search: page.Text, Under: query.Under, Agent: query.Agent})
	}
	return page, err
}

// addTitled adds the sessions whose title holds the text also once it is redacted.
func (p pageRequest) addTitled(ctx context.Context, page *view.SearchPage, query sessionstore.Query) error {
	const most = 10

	found, err := p.resolver.Store.List(ctx, query)
	if err != nil {
		return err
	}
	titled, err := p.listed(ctx, found.Data)
	titled = slices.DeleteFunc(titled, func(session view.ListedSession) bool {
		return !view.Holds(session.Title, page.Text)
	})

	page.Titled = titled[:min(len(titled), most)]
	page.MoreTitled = len(titled) > most
	return err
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
