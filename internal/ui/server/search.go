package server

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/service"
	"provenance/internal/session/dates"
	"provenance/internal/session/search"
	"provenance/internal/ui/view"
)

func (b Backend) searchSteps(w http.ResponseWriter, r *http.Request, _ *service.Request) error {
	values, err := parameters(r)
	if err != nil {
		return err
	}
	query, err := b.parseSearch(r.Context(), values)
	if err != nil {
		return err
	}

	result, err := b.Search(r.Context(), query, nil)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, result)
}

func (b Backend) parseSearch(ctx context.Context, values url.Values) (query search.Query, err error) {
	limit, err := number(values, "limit", 0, 1, search.MaxLimit)
	if err != nil {
		return query, err
	}

	query = search.Query{
		Text: values.Get("q"), Agent: values.Get("agent"), File: values.Get("file"),
		Limit: int(limit), Cursor: values.Get("cursor"),
	}
	period, err := dates.Parse(values.Get("since"), values.Get("until"))
	if err != nil {
		return query, err
	}
	query.Since, query.Until = period.Since, period.Until

	if values.Get("here") == "true" {
		query.Under, err = git.Repo{Dir: b.Dir}.Places(ctx)
	}
	return query, err
}

func (p pageRequest) search(ctx context.Context) (view.SearchPage, error) {
	page := view.SearchPage{Text: strings.TrimSpace(p.parameters.Get("q"))}
	page.Agents = p.resolver.Store.Agents()
	if page.Text == "" {
		return page, nil
	}

	query, err := p.parseSearch(ctx, p.parameters)
	if err != nil {
		return page, err
	}
	query.Limit = cmp.Or(query.Limit, search.DefaultSessions)
	found, err := p.Search(ctx, query, p.gate)
	if err != nil {
		return page, err
	}

	page.Sessions = privacy.Redacted(ctx, p.gate, found.Sessions)
	page.Warnings = privacy.Redacted(ctx, p.gate, found.Warnings)
	if len(page.Sessions) == query.Limit {
		page.More = min(3*query.Limit, search.MaxLimit)
	}
	return page, nil
}
