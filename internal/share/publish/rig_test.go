package publish

import (
	"context"
	"testing"

	"provenance/internal/git"
	"provenance/internal/share/fetch"
	"provenance/internal/share/sharetest"
	"provenance/transcript"
)

func newSharer(t *testing.T, repo git.Repo, source *sharetest.Memory) *Sharer {
	sharer := sharetest.Must(Open(t.Context(), repo))(t)
	sharer.Store = sharetest.OpenStore(t, source)
	return sharer
}

func publish(ctx context.Context, sharer *Sharer, id string) error {
	candidates, err := sharer.Named(ctx, id)
	if err != nil {
		return err
	}
	outcomes, err := sharer.Publish(ctx, candidates)
	if err != nil {
		return err
	}
	return outcomes[0].Err
}

func fetchEvents(t *testing.T, repo git.Repo, id string) ([]transcript.Event, error) {
	return sharetest.ReadShared(t, repo, fetch.Fetcher{Repo: repo}, id)
}
