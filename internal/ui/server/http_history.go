package server

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"

	"provenance/internal/history/stats"
	"provenance/internal/privacy"
	"provenance/internal/service"
	"provenance/internal/session/dates"
	"provenance/resolver"
	"provenance/sessionstore"
)

func showCommit(w http.ResponseWriter, r *http.Request, res *service.Request) error {
	answer, err := res.Resolve(r.Context(), cmp.Or(r.PathValue("revision"), "HEAD"))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, answer)
}

func listCommits(w http.ResponseWriter, r *http.Request, res *service.Request) error {
	values, err := parameters(r)
	if err != nil {
		return err
	}
	limit, err := number(values, "limit", 0, 1, math.MaxInt32)
	if err != nil {
		return err
	}

	selection := resolver.Selection{
		Revision: values.Get("revision"),
		Session:  values.Get("session"),
		Limit:    int(limit),
	}
	log, err := res.Log(r.Context(), selection)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, log)
}

// blameFile alone of the API's routes passes the gate: it shows files that no transcript has, as they are on disk.
func blameFile(w http.ResponseWriter, r *http.Request, res *service.Request) error {
	values, err := parameters(r)
	if err != nil {
		return err
	}
	first, err := number(values, "first", 1, 1, math.MaxInt32)
	if err != nil {
		return err
	}
	last, err := number(values, "last", 0, first, math.MaxInt32)
	if err != nil {
		return err
	}
	if values.Get("file") == "" {
		return fmt.Errorf("%w query: file is missing", sessionstore.ErrInvalidQuery)
	}

	lines := resolver.FileLines{File: values.Get("file"), First: int(first), Last: int(last)}
	blame, err := res.Blame(r.Context(), lines)
	if err != nil {
		return err
	}

	gate, err := res.NewGate()
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, privacy.Redacted(r.Context(), gate, blame))
}

func countLines(w http.ResponseWriter, r *http.Request, res *service.Request) error {
	values, err := parameters(r)
	if err != nil {
		return err
	}

	query, err := statsQuery(values)
	if err != nil {
		return err
	}
	figures, err := res.Stats(r.Context(), query, stats.By(values.Get("by")))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, figures)
}

func statsQuery(values url.Values) (stats.Query, error) {
	period, err := dates.Parse(values.Get("since"), values.Get("until"))
	return stats.Query{Revision: strings.TrimSpace(values.Get("revision")), Period: period}, err
}
