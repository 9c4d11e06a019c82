package fetch

import (
	"context"
	"fmt"
	"time"

	"provenance/resolver"
)

// PublishedLinks implements [resolver.LinkFetcher].
func (f Fetcher) PublishedLinks(ctx context.Context, from, to time.Time) ([]resolver.PublishedLink, error) {
	r, err := f.reader(ctx)
	if r == nil || err != nil {
		return nil, err
	}
	repo, cleanup, err := r.setup.Temporary()
	if err != nil {
		return nil, err
	}
	defer cleanup()

	links, err := r.FetchLinks(ctx, repo, keyPatterns(from, to))
	var published []resolver.PublishedLink
	for link := range links {
		published = append(published, resolver.PublishedLink{Commit: link.Key, RootID: link.Root})
	}
	return published, err
}

// keyPatterns match the keys of the commits between two times, so that a remote need not list all of its links.
func keyPatterns(from, to time.Time) []string {
	const (
		// secondsEach is what a key's last six digits span: about twelve days.
		secondsEach  = 1_000_000
		mostPatterns = 30
	)

	first := from.Unix() / secondsEach
	last := to.Unix() / secondsEach
	if first <= 0 || last-first >= mostPatterns {
		return []string{"*"}
	}

	var patterns []string
	for digits := first; digits <= last; digits++ {
		patterns = append(patterns, fmt.Sprint(digits, "*"))
	}
	return patterns
}
