package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/search"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

func (b Backend) searchSteps(w http.ResponseWriter, r *http.Request, _ *resolver.Resolver) error {
	values, err := parameters(r)
	if err != nil {
		return err
	}
	query, err := b.parseSearch(r.Context(), values)
	if err != nil {
		return err
	}

	result, err := b.Search.Search(r.Context(), query)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, result)
}

func (b Backend) parseSearch(ctx context.Context, values url.Values) (query search.Query, err error) {
	limit, err := number(values, "limit", search.DefaultLimit, 1, search.MaxLimit)
	if err != nil {
		return query, err
	}

	query = search.Query{
		Text: values.Get("q"), Agent: values.Get("agent"), File: values.Get("file"),
		Limit: int(limit), Cursor: values.Get("cursor"),
	}
	if query.Since, err = search.ParseSince(values.Get("since")); err != nil {
		return query, err
	}
	if values.Get("here") == "true" {
		query.Under, err = git.Repo{Dir: b.Resolver.Dir}.Places(ctx)
	}
	return query, err
}

// redactedSearch matches only what the gate lets through. The rest of each hit has yet to pass it.
func redactedSearch(ctx context.Context, x *search.Index, gate *privacy.Gate, q search.Query) (search.Result, error) {
	q.Redact = func(rootID string, event transcript.Event) (transcript.Event, error) {
		root, err := x.Store.Get(ctx, rootID)
		if errors.Is(err, sessionstore.ErrNotFound) { // only a subagent's transcript is left
			root = sessionstore.Session{ID: rootID, RootID: rootID}
		} else if err != nil {
			return transcript.Event{}, err
		}
		return gate.Event(ctx, resolver.Tree{Root: root, Store: x.Store}, event), nil
	}
	return x.Search(ctx, q)
}

type searchInput struct {
	Text   string `json:"text" jsonschema:"A phrase, a path or an identifier, as plain text in any letter case."`
	Agent  string `json:"agent,omitempty" jsonschema:"Only the sessions of this agent."`
	Since  string `json:"since,omitempty" jsonschema:"A date such as 2026-03-01, or an age such as 30d."`
	File   string `json:"file,omitempty" jsonschema:"Only the sessions that edited a file whose path ends with this."`
	Limit  count  `json:"limit,omitempty" jsonschema:"The most hits to return. The default is 20."`
	Cursor string `json:"cursor,omitempty" jsonschema:"From the last answer, with the other arguments unchanged."`
}

func (c call) searchSessions(ctx context.Context, input searchInput) (answer, error) {
	const maxLimit = 100

	since, err := search.ParseSince(input.Since)
	if err != nil {
		return answer{}, err
	}
	found, err := redactedSearch(ctx, c.search, c.gate, search.Query{
		Text: input.Text, Under: c.scope, Agent: input.Agent, Since: since, File: input.File,
		Limit: min(cmp.Or(int(input.Limit), search.DefaultLimit), maxLimit), Cursor: input.Cursor,
	})
	if err != nil {
		return answer{}, err
	}

	page, _ := pageFrom(ctx, c, found.Hits, 0, pageBytes)
	result := answer{Quoted: search.Result{Hits: page.items}, Note: page.note}
	if len(found.Warnings) > 0 {
		result.Note = "Some transcripts could not be searched; 'provenance search' names them."
	}
	if found.Next != "" || len(page.items) < len(found.Hits) {
		result.Next = map[string]any{"cursor": found.Hits[len(page.items)-1].Cursor}
	}
	return result, nil
}
