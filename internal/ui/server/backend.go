package server

import (
	"context"

	"provenance/internal/privacy"
	"provenance/internal/privacy/redact"
	"provenance/internal/session/search"
	"provenance/resolver"
	"provenance/sessionstore"
)

// Backend is what a server answers from.
type Backend struct {
	// Resolver is never used itself: each request works with a copy of it.
	Resolver resolver.Resolver
	// Redactor is first called when text is to be redacted. Its rules take a while to load, and omp
	// starts without an MCP server that has not answered in a quarter of a second.
	Redactor func() (*redact.Redactor, error)
	// Search is the index of the resolver's store.
	Search  *search.Index
	Version string
	// Warn is told of trouble that no client caused.
	Warn func(any)
}

// newResolver returns a resolver for one request, and what releases the snapshots that it fetched.
func (b Backend) newResolver() (r *resolver.Resolver, release func()) {
	r = new(b.Resolver)
	return r, func() {
		if err := r.Close(); err != nil {
			b.Warn(err)
		}
	}
}

// newGate returns the gate for one request.
func (b Backend) newGate() (*privacy.Gate, error) {
	redactor, err := b.Redactor()
	return privacy.NewGate(redactor, b.Resolver.Store), err
}

// list looks for new sessions before a first page. Later pages only query, so paging stays quick.
func list(ctx context.Context, store *sessionstore.Store, query sessionstore.Query) (sessionstore.Page, error) {
	if query.Cursor == "" {
		if err := store.Refresh(ctx); err != nil {
			return sessionstore.Page{}, err
		}
	}
	return store.List(ctx, query)
}
