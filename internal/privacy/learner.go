package privacy

import (
	"context"
	"iter"
	"maps"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"provenance/internal/privacy/redact"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Learner keeps the secrets of the trees that gates have read, so that a server reads each only once until it changes.
// They stay in memory, and never reach the disk. It is safe for concurrent use.
type Learner struct {
	// blank has learned nothing.
	blank  *redact.Redactor
	byRoot *lru.Cache[string, learnedTree]
}

type learnedTree struct {
	versions map[string]int64
	redactor *redact.Redactor
}

// NewLearner takes a redactor that has learned nothing.
func NewLearner(redactor *redact.Redactor) *Learner {
	const mostTrees = 1000
	byRoot, _ := lru.New[string, learnedTree](mostTrees) // it fails only for a size below 1
	return &Learner{redactor, byRoot}
}

// learn returns a redactor that knows one tree, which the store has refreshed.
func (l *Learner) learn(ctx context.Context, store *sessionstore.Store, tree []sessionstore.Session) (*redact.Redactor, error) {
	var ids []string
	for _, session := range tree {
		ids = append(ids, session.ID)
	}
	versions, err := store.Versions(ctx, ids)
	if err != nil || len(tree) == 0 {
		return l.blank, err
	}

	rootID := tree[0].RootID
	if known, isKnown := l.byRoot.Get(rootID); isKnown && maps.Equal(known.versions, versions) {
		return known.redactor, nil
	}

	// What could not be read now may be shown later, and must be learned then.
	from := &watchedStore{store: store}
	redactor, err := l.blank.Learn(ctx, from, tree)
	if err == nil && !from.hasFailed.Load() {
		l.byRoot.Add(rootID, learnedTree{versions, redactor})
	}
	return redactor, err
}

// watchedStore notes whether a transcript could not be read to its end.
type watchedStore struct {
	store     *sessionstore.Store
	hasFailed atomic.Bool
}

func (w *watchedStore) Events(ctx context.Context, id string) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		for event, err := range w.store.Events(ctx, id) {
			w.hasFailed.CompareAndSwap(false, err != nil)
			if !yield(event, err) {
				return
			}
		}
	}
}
