// Package fetch gets snapshots from a git remote for a resolver, and keeps them for search.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"filippo.io/age"

	"provenance/internal/base/hint"
	"provenance/internal/git"
	"provenance/internal/share/snapshot"
	"provenance/resolver"
)

// Fetcher gets snapshots for a resolver. It works in a temporary git directory, and leaves Repo as it is.
type Fetcher struct {
	Repo    git.Repo
	Prompts git.Prompts
}

// reader is a Fetcher with its settings read.
type reader struct {
	snapshot.Remote
	setup *git.Setup
	// separate is true when the code comes from another remote.
	separate bool
}

// reader returns nil where there is nowhere to ask.
func (f Fetcher) reader(ctx context.Context) (*reader, error) {
	setup, err := f.Repo.Setup(ctx)
	if errors.Is(err, git.ErrNoRepository) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}

	codeRemote := f.Repo.DefaultRemote(ctx, setup)
	name := cmp.Or(setup.Settings().Value("remote"), codeRemote)
	if name == "" {
		return nil, nil
	}

	remote, err := snapshot.NewRemote(name, setup.Settings(), f.Prompts)
	return &reader{remote, setup, setup.URL(name) != setup.URL(codeRemote)}, err
}

// RootOf returns an id by which the snapshot that has a subagent can be fetched, or "".
// It lists every snapshot on the remote.
func (f Fetcher) RootOf(ctx context.Context, id string) (string, error) {
	r, err := f.reader(ctx)
	if r == nil || err != nil {
		return "", err
	}
	return r.HolderOf(ctx, r.setup, id)
}

// Fetch implements [resolver.Fetcher].
func (f Fetcher) Fetch(ctx context.Context, ids []string) (resolver.Snapshots, map[string]resolver.Absence, error) {
	r, err := f.reader(ctx)
	if r == nil || err != nil {
		return nil, nil, err
	}
	repo, cleanup, err := r.setup.Temporary()
	if err != nil {
		return nil, nil, err
	}
	defer cleanup()

	missing := map[string]resolver.Absence{}
	tips, err := r.Fetch(ctx, repo, ids)
	if err != nil {
		for _, id := range ids {
			missing[id] = r.absence(err)
		}
		return nil, missing, ctx.Err()
	}

	found, err := newSnapshots(r.separate, sync.OnceValues(r.identities))
	if err != nil {
		return nil, nil, err
	}
	for id, err := range found.addAll(ctx, repo, ids, tips) {
		missing[id] = r.absence(err)
	}

	if ctx.Err() != nil {
		return nil, nil, errors.Join(ctx.Err(), found.Close())
	}
	found.keep(f.Repo, tips)
	return found, missing, nil
}

func (r *reader) identities() ([]age.Identity, error) {
	return snapshot.LoadIdentities(r.setup.Settings().Value("identity"))
}

var (
	errNeverShared = errors.New("never shared")
	errForgotten   = errors.New("forgotten")
)

// absence tells the user why a snapshot was not fetched, and what would help.
func (r *reader) absence(err error) resolver.Absence {
	switch {
	case errors.Is(err, errNeverShared):
		return resolver.Absence{
			Reason: fmt.Sprintf("never shared with %s, or pruned since", r),
			Hint: "its author can publish it with 'provenance setup --share' and 'provenance share push COMMIT'; " +
				"if snapshots go to another remote, name it in PROVENANCE_REMOTE",
			Unlisted: true,
		}
	case errors.Is(err, errForgotten):
		return resolver.Absence{
			Reason: fmt.Sprintf("withdrawn from %s with 'provenance share forget'", r),
			Hint:   "only its author's machine has it now",
		}
	case errors.Is(err, snapshot.ErrUnreachable) || errors.Is(err, snapshot.ErrEncrypted):
		return resolver.Absence{Reason: err.Error(), Hint: hint.Of(err)}
	default:
		fix := "delete the ref under " + r.Prefix + " there, and have its author run 'provenance share push' again"
		return resolver.Absence{
			Reason: fmt.Sprintf("its snapshot on %s is refused: %v", r, err),
			Hint:   cmp.Or(hint.Of(err), fix),
		}
	}
}
