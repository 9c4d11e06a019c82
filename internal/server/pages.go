package server

import (
	"bytes"
	"context"
	"math"
	"net/http"
	"net/url"
	"strings"

	"provenance/internal/activity"
	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/report"
	"provenance/internal/view"
	"provenance/resolver"
)

// visit is what one request for a page works with.
type visit struct {
	Backend
	request    *http.Request
	parameters url.Values
	resolver   *resolver.Resolver
	repo       git.Repo
	gate       *privacy.Gate
	reader     view.Reader
}

// pages has the paths that are for a browser.
func (b Backend) pages() map[string]route {
	return map[string]route{
		"/{$}":                  pageRoute(b, visit.home),
		"/sessions":             pageRoute(b, visit.home),
		"/session":              pageRoute(b, visit.home),
		"/session/{$}":          pageRoute(b, visit.home),
		"/session/{id}":         pageRoute(b, visit.session),
		"/search":               pageRoute(b, visit.search),
		"/history":              pageRoute(b, visit.history),
		"/commit":               pageRoute(b, visit.commit),
		"/commit/{revision...}": pageRoute(b, visit.commit),
		"/files":                pageRoute(b, visit.directory),
		"/blame":                pageRoute(b, visit.file),
		"/stats":                pageRoute(b, visit.statistics),
	}
}

// pageRoute takes what makes a page's view. That must have passed the visit's gate.
func pageRoute[T any](b Backend, viewFor func(visit, context.Context) (T, error)) route {
	return func(w http.ResponseWriter, r *http.Request, resolver *resolver.Resolver) (err error) {
		v := visit{Backend: b, request: r, resolver: resolver, repo: git.Repo{Dir: resolver.Dir}}
		if v.parameters, err = parameters(r); err != nil {
			return err
		}
		if v.gate, err = b.newGate(); err != nil {
			return err
		}
		v.reader = view.Reader{Gate: v.gate, Rules: activity.Rules{Checks: resolver.Checks}}

		shown, err := viewFor(v, r.Context())
		if err != nil {
			return err
		}
		return writePage(w, http.StatusOK, shown, v.parameters)
	}
}

func writePage(w http.ResponseWriter, status int, shown any, parameters url.Values) error {
	var body bytes.Buffer
	if err := report.Page(&body, shown, parameters); err != nil {
		return err
	}
	send(w, status, "text/html; charset=utf-8", body.Bytes())
	return nil
}

// wantsPage reports whether a request is for a page, or is a browser's for a path outside the API.
func (b Backend) wantsPage(r *http.Request) bool {
	_, isPage := b.pages()[r.Pattern]
	isBrowser := strings.Contains(r.Header.Get("Accept"), "text/html")
	return isPage || (isBrowser && !strings.HasPrefix(r.URL.Path, "/api/"))
}

func (b Backend) writeFailurePage(w http.ResponseWriter, r *http.Request, failure *apiError) error {
	shown := view.Failure{Message: failure.Message, Hint: failure.Hint}

	// Without a gate no transcript has been read, and the failure is most likely the gate's own.
	if gate, err := b.newGate(); err == nil {
		shown = privacy.Redacted(r.Context(), gate, shown)
	}
	return writePage(w, failure.status, shown, nil)
}

func (v visit) pageNumber() (int, error) {
	page, err := number(v.parameters, "page", 1, 1, math.MaxInt16)
	return int(page), err
}
