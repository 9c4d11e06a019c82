package server

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/view"
	"provenance/resolver"
	"provenance/sessionstore"
)

// home lists the root sessions, or with the parameter search, searches.
func (v visit) home(ctx context.Context) (any, error) {
	if text := v.parameters.Get("search"); text != "" {
		v.parameters.Set("q", text)
		return v.search(ctx)
	}

	query := sessionstore.Query{Parent: sessionstore.Roots(), Cursor: v.parameters.Get("cursor")}
	page, err := list(ctx, v.resolver.Store, query)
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
	shown.Sessions, err = v.listed(ctx, page.Data)
	return shown, err
}

func (v visit) listed(ctx context.Context, sessions []sessionstore.Session) ([]view.ListedSession, error) {
	listings, err := v.resolver.Store.Listings(ctx, sessions)
	if err != nil {
		return nil, err
	}

	var listed []view.ListedSession
	for i, session := range privacy.Redacted(ctx, v.gate, sessions) {
		listed = append(listed, view.ListedSession{Session: session, Subagents: listings[i].Children})
	}
	return listed, nil
}

func (v visit) search(ctx context.Context) (view.SearchPage, error) {
	page := view.SearchPage{Text: strings.TrimSpace(v.parameters.Get("q"))}
	for _, source := range v.resolver.Store.Sources() {
		page.Agents = append(page.Agents, source.Name())
	}
	if page.Text == "" {
		return page, nil
	}

	query, err := v.parseSearch(ctx, v.parameters)
	if err != nil {
		return page, err
	}
	found, err := redactedSearch(ctx, v.Search, v.gate, query)
	if err != nil {
		return page, err
	}
	page.Older = found.Next
	page.Groups = view.GroupHits(privacy.Redacted(ctx, v.gate, found.Hits))
	page.Warnings = privacy.Redacted(ctx, v.gate, found.Warnings)

	// A title that the agent made up stands in no step.
	if query.Cursor == "" && query.File == "" && query.Since.IsZero() {
		err = v.addTitled(ctx, &page, sessionstore.Query{Search: page.Text, Under: query.Under, Agent: query.Agent})
	}
	return page, err
}

// addTitled adds the sessions whose title holds the text also once it is redacted.
func (v visit) addTitled(ctx context.Context, page *view.SearchPage, query sessionstore.Query) error {
	const most = 10

	found, err := v.resolver.Store.List(ctx, query)
	if err != nil {
		return err
	}
	titled, err := v.listed(ctx, found.Data)
	titled = slices.DeleteFunc(titled, func(session view.ListedSession) bool { return !view.Holds(session.Title, page.Text) })

	page.Titled = titled[:min(len(titled), most)]
	page.MoreTitled = len(titled) > most
	return err
}

func (v visit) session(ctx context.Context) (view.SessionPage, error) {
	query, err := v.sessionQuery()
	if err != nil {
		return view.SessionPage{}, err
	}
	session, tree, err := v.resolver.Find(ctx, v.request.PathValue("id"))
	if err != nil {
		return view.SessionPage{}, err
	}

	// The transcript is worth showing even if its commits cannot be had.
	heading := view.SessionHeading{Session: session}
	v.resolver.Warn = func(err error) { heading.Problems = append(heading.Problems, err.Error()) }
	log, err := v.resolver.Log(ctx, resolver.Selection{Session: tree.Root.ID})
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		v.resolver.Warn(fmt.Errorf("its commits could not be searched: %w", err))
	}

	heading.Commits = withoutChanges(log.Commits)
	return v.reader.Session(ctx, tree, heading, query)
}

func (v visit) sessionQuery() (query view.SessionQuery, err error) {
	query = view.SessionQuery{
		Only: view.Only(v.parameters.Get("only")), File: v.parameters.Get("file"), Text: v.parameters.Get("text"),
	}
	if !slices.Contains(view.Kinds, query.Only) {
		return query, fmt.Errorf("%w only %.80q: want prompts, failures or edits", sessionstore.ErrInvalidQuery, query.Only)
	}

	if query.Step, err = number(v.parameters, "step", 0, 0, math.MaxInt64); err != nil {
		return query, err
	}
	query.Page, err = v.pageNumber()
	return query, err
}
