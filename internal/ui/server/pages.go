package server

import (
	"bytes"
	"context"
	"math"
	"net/http"
	"net/url"
	"path/filepath"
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
	recent := newRecentViews()
	return map[string]route{
		"/{$}":                  pageRoute(b, pageRequest.home),
		"/sessions":             pageRoute(b, pageRequest.home),
		"/session":              pageRoute(b, pageRequest.home),
		"/session/{id}":         pageRoute(b, remembered(recent, pageRequest.session)),
		"/search":               pageRoute(b, pageRequest.search),
		"/history":              pageRoute(b, remembered(recent, pageRequest.history)),
		"/commit":               pageRoute(b, remembered(recent, pageRequest.commit)),
		"/commit/{revision...}": pageRoute(b, remembered(recent, pageRequest.commit)),
		"/files":                pageRoute(b, pageRequest.directory),
		"/blame":                pageRoute(b, pageRequest.file),
		"/stats":                pageRoute(b, remembered(recent, pageRequest.statistics)),
	}
}

// pageRoute takes what makes a page's view. That must have passed the request's gate.
func pageRoute[T any](b Backend, viewFor func(pageRequest, context.Context) (T, error)) route {
	return func(w http.ResponseWriter, r *http.Request, res *service.Request) (err error) {
		p := pageRequest{Backend: b, request: r, resolver: res, repo: git.Repo{Dir: res.Dir}}
		if p.parameters, err = parameters(r); err != nil {
			return err
		}
		if revision := r.PathValue("revision"); revision != "" {
			p.parameters.Set("revision", revision)
		}
		if p.gate, err = res.NewGate(); err != nil {
			return err
		}
		p.reader = view.Reader{Gate: p.gate, Rules: b.Rules()}

		frame := p.frame(r.Context())
		stopProgress := b.showProgress(w, r, frame)
		defer stopProgress() // also after a panic
		shown, err := viewFor(p, r.Context())
		frame.HasBegun = stopProgress()

		switch {
		case r.Context().Err() != nil:
			return r.Context().Err()
		case err != nil:
			failure := b.failureOf(r, err)
			return writePage(w, failure.status, privacy.Redacted(r.Context(), p.gate, failure.page()), frame)
		default:
			return writePage(w, http.StatusOK, shown, frame)
		}
	}
}

func (p pageRequest) frame(ctx context.Context) report.Frame {
	frame := report.Frame{Parameters: p.parameters, Theme: themeOf(p.request)}

	place, err := p.repo.Line(ctx, "rev-parse", "--show-toplevel")
	if err != nil { // it may be bare
		place, err = p.repo.Line(ctx, "rev-parse", "--absolute-git-dir")
	}
	if err == nil {
		branch, _ := p.repo.Line(ctx, "branch", "--show-current") // then none is named
		frame.Repository = privacy.Redacted(ctx, p.gate, filepath.Base(place))
		frame.Branch = privacy.Redacted(ctx, p.gate, branch)
	}
	return frame
}

const htmlType = "text/html; charset=utf-8"

func writePage(w http.ResponseWriter, status int, shown any, frame report.Frame) error {
	var body bytes.Buffer
	if err := report.Page(&body, shown, frame); err != nil {
		return err
	}

	if frame.HasBegun {
		_, _ = body.WriteTo(w) // a client that has left can be told nothing
	} else {
		send(w, status, htmlType, body.Bytes())
	}
	return nil
}

func isBrowser(r *http.Request) bool { return strings.Contains(r.Header.Get("Accept"), "text/html") }

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/") }

// wantsPage reports whether a request is for a page, or is a browser's for a path outside the API.
func (b Backend) wantsPage(r *http.Request) bool {
	_, isPage := b.pages()[r.Pattern]
	return isPage || (isBrowser(r) && !isAPI(r))
}

func (p pageRequest) pageNumber() (int, error) {
	page, err := number(p.parameters, "page", 1, 1, math.MaxInt16)
	return int(page), err
}
