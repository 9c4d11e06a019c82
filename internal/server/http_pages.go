package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"provenance/internal/git"
	"provenance/internal/report"
	"provenance/resolver"
	"provenance/sessionstore"
)

// pages has the paths that are for a browser.
func (b Backend) pages() map[string]route {
	return map[string]route{
		"/{$}":          b.rootsPage,
		"/session/{id}": b.sessionPage,
		"/commit":       b.commitPage,
	}
}

func (b Backend) rootsPage(w http.ResponseWriter, r *http.Request, resolver *resolver.Resolver) error {
	query := sessionstore.Query{Parent: sessionstore.Roots(), Search: r.FormValue("search"), Cursor: r.FormValue("cursor")}
	page, err := list(r.Context(), resolver.Store, query)
	if err != nil {
		return err
	}
	listings, err := resolver.Store.Listings(r.Context(), page.Data)
	if err != nil {
		return err
	}
	gate, err := b.newGate()
	if err != nil {
		return err
	}
	return writePage(w, http.StatusOK, func(body io.Writer) error {
		return report.RootsHTML(r.Context(), body, gate, query.Search, page, listings)
	})
}

func (b Backend) commitPage(w http.ResponseWriter, r *http.Request, resolver *resolver.Resolver) error {
	answer, err := resolver.Resolve(r.Context(), cmp.Or(strings.TrimSpace(r.FormValue("revision")), "HEAD"))
	if err != nil {
		return err
	}
	return b.writeDocument(w, r, report.OfCommits(answer))
}

func (b Backend) sessionPage(w http.ResponseWriter, r *http.Request, resolver *resolver.Resolver) error {
	session, tree, err := resolver.Find(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	commits, err := commitsOf(r.Context(), resolver, tree.Root.ID)
	if err != nil {
		return err
	}
	return b.writeDocument(w, r, report.OfSession(session, tree, commits))
}

// commitsOf reports on the latest commits that name a root, in the repository of the server if it has one.
func commitsOf(ctx context.Context, r *resolver.Resolver, rootID string) (resolver.Report, error) {
	const most = 20
	var all resolver.Report
	naming, err := git.Repo{Dir: r.Dir}.Matching(ctx, rootID, "--branches", "--remotes", "--max-count="+strconv.Itoa(most))
	if errors.Is(err, git.ErrNoRepository) {
		return all, nil
	}
	for _, candidate := range naming {
		one, err := r.Resolve(ctx, candidate.SHA)
		if err != nil {
			return all, err
		}
		if commit := one.Commits[0]; slices.ContainsFunc(commit.Sessions, func(link resolver.Link) bool { return link.Root.ID == rootID }) {
			all.Commits = append(all.Commits, commit)
		}
	}
	return all, err
}

func (b Backend) writeDocument(w http.ResponseWriter, r *http.Request, document report.Document) error {
	gate, err := b.newGate()
	if err != nil {
		return err
	}
	document.Served = true
	document.Rules.Checks = b.Resolver.Checks
	return writePage(w, http.StatusOK, func(body io.Writer) error { return document.HTML(r.Context(), body, gate) })
}

func writePage(w http.ResponseWriter, status int, render func(io.Writer) error) error {
	var body bytes.Buffer
	if err := render(&body); err != nil {
		return err
	}
	send(w, status, "text/html; charset=utf-8", body.Bytes())
	return nil
}
