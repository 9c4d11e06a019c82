package privacy

import (
	"context"

	"provenance/internal/session/search"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Search matches only what the gate lets through, so that a query cannot confirm a secret.
// The rest of the result, such as its titles, has yet to pass [Redacted].
func (g *Gate) Search(ctx context.Context, index *search.Index, query search.Query) (search.Result, error) {
	stores := map[string]*sessionstore.Store{}
	query.Redact = func(rootID string, event transcript.Event) transcript.Event {
		if stores[rootID] == nil {
			stores[rootID] = index.StoreOf(ctx, rootID)
		}
		g.learn(ctx, stores[rootID], rootID)
		return g.event(ctx, event)
	}
	return index.Search(ctx, query)
}
