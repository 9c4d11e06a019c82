package server

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/session/search"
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
		switch {
		case errors.Is(err, sessionstore.ErrNotFound): // only a subagent's transcript is left
			root = sessionstore.Session{ID: rootID, RootID: rootID}
		case err != nil:
			return transcript.Event{}, err
		}
		return gate.Event(ctx, resolver.Tree{Root: root, Store: x.Store}, event), nil
	}
	return x.Search(ctx, q)
}
