package search

import (
	"context"
	"errors"
	"slices"
	"strings"

	"provenance/sessionstore"
	"provenance/transcript"
)

// Session is a tree of sessions that fits a query.
type Session struct {
	RootID string `json:"rootID"`
	Title  string `json:"title"`
	Agent  string `json:"agent"`
	// Time is that of its best step, or else of its last.
	Time int64 `json:"time"`
	// Shared is true of a session that is known only by a fetched snapshot.
	Shared bool `json:"shared,omitempty"`
	// Hits are its best steps. There are none if only its title or its id fits.
	Hits []Hit `json:"hits"`
}

// sessionsOf returns the answer for the best trees, and for the steps that have the query's text as it is written.
func (r *ranking) sessionsOf(ctx context.Context, trees []*tree, exact []Hit) ([]Session, error) {
	sessions := []Session{}
	for _, t := range trees {
		sessions = append(sessions, Session{RootID: t.rootID, Hits: t.bestHits()})
	}
	sessions = withExact(sessions, exact, len(strings.Fields(r.query.Text)) > 1 || len(r.stems) != 1)

	if rootID := r.namedRoot(ctx); rootID != "" {
		sessions = slices.DeleteFunc(sessions, func(session Session) bool { return session.RootID == rootID })
		sessions = slices.Insert(sessions, 0, Session{RootID: rootID})
	}

	sessions = sessions[:min(len(sessions), r.query.sessionLimit())]
	for i := range sessions {
		if err := r.describeTree(ctx, &sessions[i]); err != nil {
			return nil, err
		}
	}
	return sessions, nil
}

// bestHits leaves out those that are far behind the first.
func (t *tree) bestHits() (hits []Hit) {
	var all []*scoredHit
	for _, m := range t.counted() {
		all = append(all, m.hits...)
	}
	slices.SortStableFunc(all, betterHitFirst)

	for _, hit := range all {
		if 2*hit.score >= all[0].score {
			hits = append(hits, hit.Hit)
		}
	}
	return hits
}

// withExact adds the trees that only the exact hits show. Those with a phrase go first, and show
// only where it stands. With one word there is no phrase: every tree has it.
func withExact(sessions []Session, exact []Hit, isPhrase bool) []Session {
	byRoot := map[string][]Hit{}
	for _, hit := range exact {
		if !slices.ContainsFunc(sessions, func(session Session) bool { return session.RootID == hit.RootID }) {
			sessions = append(sessions, Session{RootID: hit.RootID})
		}
		byRoot[hit.RootID] = append(byRoot[hit.RootID], hit)
	}

	var first, rest []Session
	for _, session := range sessions {
		if hits := byRoot[session.RootID]; isPhrase && len(hits) > 0 {
			session.Hits = distinctHits(hits)
			first = append(first, session)
		} else {
			session.Hits = distinctHits(append(session.Hits, hits...))
			rest = append(rest, session)
		}
	}
	return append(append([]Session{}, first...), rest...)
}

// distinctHits returns the first few, with each step once, and without a fork's copy of one.
func distinctHits(hits []Hit) (distinct []Hit) {
	for _, hit := range hits {
		isRepeat := slices.ContainsFunc(distinct, func(other Hit) bool {
			isCopy := other.Time == hit.Time && other.Snippet == hit.Snippet
			return isCopy || (other.SessionID == hit.SessionID && other.Seq == hit.Seq)
		})
		if !isRepeat && len(distinct) < maxHits {
			distinct = append(distinct, hit)
		}
	}
	return distinct
}

// namedRoot returns the root of the session whose id, or an end of it, is the query. Otherwise it is "".
func (r *ranking) namedRoot(ctx context.Context) string {
	const shortest = 6

	id := strings.TrimSpace(r.query.Text)
	if len(id) < shortest || strings.Contains(id, " ") {
		return ""
	}
	session, _, _ := r.session(ctx, id) // then it is no id
	if _, isWanted := r.anyOf(session.RootID); !isWanted {
		return ""
	}
	return session.RootID
}

// anyOf returns a session of a tree that the query's filters allow.
func (r *ranking) anyOf(rootID string) (session indexed, found bool) {
	for _, session := range r.sessions {
		if session.rootID == rootID {
			return session, true
		}
	}
	return indexed{}, false
}

func (r *ranking) describeTree(ctx context.Context, tree *Session) error {
	root, store, err := r.session(ctx, tree.RootID)
	if errors.Is(err, sessionstore.ErrNotFound) { // only a subagent's transcript is left
		member, _ := r.anyOf(tree.RootID)
		root, store, err = r.session(ctx, member.id)
	}
	if err != nil {
		return err
	}

	// With no hit, nothing else would show a redactor whose title this is.
	title := r.query.redacted(tree.RootID, transcript.Event{Kind: transcript.Prompt, Text: root.Title})
	tree.Title, tree.Agent, tree.Time = title.Text, root.Agent, root.Time.Updated
	tree.Shared = store != r.Store
	if len(tree.Hits) == 0 {
		tree.Hits = []Hit{}
		return nil
	}
	tree.Time = tree.Hits[0].Time
	return r.describe(ctx, tree.Hits)
}
