package server

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"provenance/internal/privacy"
)

// recentViews has the last few pages that were made, since a reviewer keeps going back to one. The key is a
// digest of the page's address and of the refs and transcripts on this machine.
type recentViews = lru.Cache[[sha256.Size]byte, recentView]

type recentView struct {
	shown any
	made  time.Time
	// learner stands for the files that were excluded then.
	learner *privacy.Learner
}

func newRecentViews() *recentViews {
	const most = 16
	views, _ := lru.New[[sha256.Size]byte, recentView](most) // it fails only for a size below 1
	return views
}

// remembered is for the pages that are made of commits and transcripts alone, and not of the worktree.
func remembered[T any](recent *recentViews, viewFor func(pageRequest, context.Context) (T, error)) func(pageRequest, context.Context) (any, error) {
	return func(p pageRequest, ctx context.Context) (any, error) {
		key, err := p.key(ctx)
		if err != nil {
			return viewFor(p, ctx) // which has a better way to tell of it
		}

		// What others have shared on a remote is not in the key, so a reload looks again, and so does a later visit.
		const lifetime = 5 * time.Minute
		control := p.request.Header.Get("Cache-Control")
		isReload := strings.Contains(control, "no-cache") || strings.Contains(control, "max-age=0")
		known, isKnown := recent.Get(key)
		if isKnown && !isReload && time.Since(known.made) < lifetime && known.learner == p.gate.Learner() {
			return known.shown, nil
		}

		shown, err := viewFor(p, ctx)
		if err == nil && ctx.Err() == nil {
			recent.Add(key, recentView{shown, time.Now(), p.gate.Learner()})
		}
		return shown, err
	}
}

func (p pageRequest) key(ctx context.Context) (key [sha256.Size]byte, err error) {
	refs, err := p.repo.Output(ctx, "show-ref", "--head")
	if err != nil {
		return key, err
	}
	// A name such as FETCH_HEAD or @{-1} can move though no ref does.
	named, _ := p.repo.Output(ctx, "rev-parse", "--revs-only", "--end-of-options", p.parameters.Get("revision"))

	if err := p.resolver.Store.Refresh(ctx); err != nil {
		return key, err
	}
	versions, err := p.resolver.Store.AllVersions(ctx)
	return sha256.Sum256(fmt.Appendln(nil, p.request.URL, string(refs), string(named), versions)), err
}
