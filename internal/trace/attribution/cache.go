package attribution

import (
	"context"
	"slices"

	"provenance/internal/base/cachedb"
	"provenance/internal/base/parallel"
	"provenance/internal/git"
)

// eachCached visits, on every core, each question with its answer in the cache, or nil. That may be out of date.
func (a *Attributor) eachCached(ctx context.Context, questions []*Question, visit func(i int, cached *Attribution)) {
	// One core can then read the cache while another looks at what it has read.
	const readAtOnce = 32

	_ = parallel.Each(ctx, slices.Collect(slices.Chunk(questions, readAtOnce)), func(chunk int, questions []*Question) error {
		names := map[string][]string{}
		for _, q := range questions {
			names[q.kind()] = append(names[q.kind()], q.Commit.SHA)
		}
		entries := map[string]map[string]cachedb.Entry{}
		for kind := range names {
			entries[kind] = a.cache.Get(kind, names[kind]...)
		}

		for i, q := range questions {
			visit(chunk*readAtOnce+i, decode(entries[q.kind()][q.Commit.SHA]))
		}
		return nil
	}) // the caller looks at ctx
}

func decode(entry cachedb.Entry) *Attribution {
	known := &Attribution{key: entry.Key}
	if !entry.Decode(entry.Key, known) {
		return nil
	}
	return known
}

// fromCache returns the answers that are known already. An earlier answer has the files of its
// commit, which is all that it takes to see whether the plan is still the same.
func (a *Attributor) fromCache(ctx context.Context, questions []*Question) []Answer {
	answers := make([]Answer, len(questions))
	a.eachCached(ctx, questions, func(i int, cached *Attribution) {
		for _, known := range []*Attribution{questions[i].Earlier, cached} {
			if known != nil && known.key == a.keyOf(a.plan(questions[i], known.Files)) {
				answers[i].Attribution = known
				return
			}
		}
	})
	return answers
}

// Untouched reports of each commit whether an earlier search shows that no candidate has edited any of its files.
func (a *Attributor) Untouched(ctx context.Context, commits []git.Commit) []bool {
	searches := make([]*Question, len(commits))
	for i, commit := range commits {
		searches[i] = &Question{Commit: commit, IsSearch: true}
	}

	untouched := make([]bool, len(commits))
	a.eachCached(ctx, searches, func(i int, cached *Attribution) {
		untouched[i] = cached != nil && !slices.ContainsFunc(cached.Files, a.pool.mayHaveEdited)
	})
	return untouched
}
