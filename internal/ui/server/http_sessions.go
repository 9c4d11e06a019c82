package server

import (
	"math"
	"net/http"

	"provenance/internal/service"
	"provenance/sessionstore"
	"provenance/transcript"
)

const (
	maxSessions   = 100_000
	defaultEvents = 200
	maxEvents     = 10_000
)

func listSessions(w http.ResponseWriter, r *http.Request, res *service.Request) error {
	query, err := parseQuery(r)
	if err != nil {
		return err
	}

	page, err := service.List(r.Context(), res.Store, query)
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

type oneSession struct {
	Data sessionstore.Session `json:"data"`
}

func getSession(w http.ResponseWriter, r *http.Request, res *service.Request) error {
	session, _, err := res.Find(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, oneSession{session})
}

type eventPage struct {
	Data []transcript.Event `json:"data"`
	Next *int64             `json:"next" jsonschema:"The from of the next page, or null at the end."`
}

func listEvents(w http.ResponseWriter, r *http.Request, res *service.Request) error {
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

	session, tree, err := res.Find(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}

	page := eventPage{Data: []transcript.Event{}}
	for event, err := range res.StoreOf(tree).Events(r.Context(), session.ID) {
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
