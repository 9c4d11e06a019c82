package server

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"

	"provenance/internal/report"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

const (
	maxSessions   = 100_000
	defaultEvents = 200
	maxEvents     = 10_000
)

func listSessions(w http.ResponseWriter, r *http.Request, resolver *resolver.Resolver) error {
	query, err := parseQuery(r)
	if err != nil {
		return err
	}
	page, err := list(r.Context(), resolver.Store, query)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, page)
}

// parseQuery ignores the parameters that it does not know, as opencode does.
func parseQuery(r *http.Request) (sessionstore.Query, error) {
	values, err := parameters(r)
	if err != nil {
		return sessionstore.Query{}, err
	}
	query := sessionstore.Query{
		Order:     sessionstore.Order(values.Get("order")),
		Search:    values.Get("search"),
		Directory: values.Get("directory"),
		Project:   values.Get("project"),
		Subpath:   values.Get("subpath"),
		Workspace: values.Get("workspace"),
		Agent:     values.Get("agent"),
		Cursor:    values.Get("cursor"),
	}
	if values.Has("parentID") {
		if err := query.Parent.UnmarshalText([]byte(values.Get("parentID"))); err != nil {
			return query, err
		}
	}
	limit, err := number(values, "limit", 0, 1, maxSessions)
	query.Limit = int(limit)
	return query, err
}

// parameters differs from URL.Query, which would drop a malformed filter and so widen the list.
func parameters(r *http.Request) (url.Values, error) {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, fmt.Errorf("%w query: %w", sessionstore.ErrInvalidQuery, err)
	}
	return values, nil
}

func number(values url.Values, name string, otherwise, least, most int64) (int64, error) {
	if !values.Has(name) {
		return otherwise, nil
	}
	n, err := strconv.ParseInt(values.Get(name), 10, 64)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%w %s %.80q: want a whole number from %d to %d", sessionstore.ErrInvalidQuery, name, values.Get(name), least, most)
	}
	return n, nil
}

type oneSession struct {
	Data sessionstore.Session `json:"data"`
}

func getSession(w http.ResponseWriter, r *http.Request, resolver *resolver.Resolver) error {
	session, _, err := resolver.Find(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, oneSession{session})
}

type eventPage struct {
	Data []transcript.Event `json:"data"`
	Next *int64             `json:"next" jsonschema:"The from of the next page, or null at the end."`
}

func listEvents(w http.ResponseWriter, r *http.Request, resolver *resolver.Resolver) error {
	values, err := parameters(r)
	if err != nil {
		return err
	}
	from, err := number(values, "from", 0, 0, math.MaxInt64)
	if err != nil {
		return err
	}
	limit, err := number(values, "limit", defaultEvents, 1, maxEvents)
	if err != nil {
		return err
	}
	session, tree, err := resolver.Find(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	page := eventPage{Data: []transcript.Event{}}
	for event, err := range tree.Store.Events(r.Context(), session.ID) {
		if err != nil {
			return err
		}
		if len(page.Data) == int(limit) {
			page.Next = &event.Seq
			break
		}
		if event.Seq >= from {
			page.Data = append(page.Data, event)
		}
	}
	return writeJSON(w, http.StatusOK, page)
}

func showCommit(w http.ResponseWriter, r *http.Request, resolver *resolver.Resolver) error {
	answer, err := resolver.Resolve(r.Context(), cmp.Or(r.PathValue("revision"), "HEAD"))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, answer)
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	var body bytes.Buffer
	if err := report.JSON(&body, value, false); err != nil {
		return err
	}
	send(w, status, "application/json", body.Bytes())
	return nil
}

func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has left can be told nothing
}
