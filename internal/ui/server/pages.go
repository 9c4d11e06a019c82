package server

import (
	"bytes"
	"context"
	"math"
	"net/http"
	"net/url"
	"strings"

	"provenance/internal/git"
	"provenance/internal/privacy"
	"provenance/internal/service"
	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
)

// pageRequest is what one request for a page works with.
type pageRequest struct {
	Backend
	request    *http.Request
	parameters url.Values
	resolver   *service.Request
	repo       git.Repo
	gate       *privacy.Gate
	reader     view.Reader
}

// pages has the paths that are for a browser.
func (b Backend) pages() map[string]route {
	return map[string]route{
		"/{$}":                  pageRoute(b, pageRequest.home),
		"/sessions":             pageRoute(b, pageRequest.home),
		"/session":              pageRoute(b, pageRequest.home),
		"/session/{$}":          pageRoute(b, pageRequest.home),
		"/session/{id}":         pageRoute(b, pageRequest.session),
		"/search":               pageRoute(b, pageRequest.search),
		"/history":              pageRoute(b, pageRequest.history),
		"/commit":               pageRoute(b, pageRequest.commit),
		"/commit/{revision...}": pageRoute(b, pageRequest.commit),
		"/files":                pageRoute(b, pageRequest.directory),
		"/blame":                pageRoute(b, pageRequest.file),
		"/stats":                pageRoute(b, pageRequest.statistics),
	}
}

// pageRoute takes what makes a page's view. That must have passed the request's gate.
func pageRoute[T any](b Backend, viewFor func(pageRequest, context.Context) (T, error)) route {
	return func(w http.ResponseWriter, r *http.Request, res *service.Request) (err error) {
		p := pageRequest{Backend: b, request: r, resolver: res, repo: git.Repo{Dir: res.Dir}}
		if p.parameters, err = parameters(r); err != nil {
			return err
		}
		if p.gate, err = res.NewGate(); err != nil {
			return err
		}
		p.reader = view.Reader{Gate: p.gate, Rules: b.Rules()}

		shown, err := viewFor(p, r.Context())
		if err != nil {
			return err
		}
		return writePage(w, http.StatusOK, shown, p.parameters)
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
	if request, err := b.NewRequest(); err == nil {
		defer b.release(request)
		if gate, err := request.NewGate(); err == nil {
			shown = privacy.Redacted(r.Context(), gate, shown)
		}
	}
	return writePage(w, failure.status, shown, nil)
}

func (p pageRequest) pageNumber() (int, error) {
	page, err := number(p.parameters, "page", 1, 1, math.MaxInt16)
	return int(page), err
}
