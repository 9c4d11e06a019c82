package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
)

// This file ranks trees of sessions. The index knows only the unredacted text, so its scores are upper bounds.
// A tree is listed once its best passages have been read and scored again by what may be shown. So the
// answer is the same whether or not a word of the query stands in a secret.

// match is a passage that has some of the query's stems.
type match struct {
	id      int64
	session indexed
	// scores has the share of each stem, in the query's order.
	scores []float64
	total  float64

	isRead bool
	hits   []*scoredHit
}

func (m *match) isTitle() bool { return m.id&maxPassages == 0 }

// sum sets the total. It is zero if the passage has too few of the stems to be what was meant.
func (m *match) sum() {
	found := 0
	m.total = 0
	for _, score := range m.scores {
		if score > 0 {
			found++
			m.total += score
		}
	}
	if found < min(2, (len(m.scores)+1)/2) {
		m.total = 0
	}
}

// tree is a root session with the matches of all its sessions, best first.
type tree struct {
	rootID  string
	matches []*match
	score   float64
}

// shares are how much a tree's best passages count. A session that came back to a subject was more about it.
var shares = []float64{1, 0.15}

// counted returns the matches that make up the score.
func (t *tree) counted() []*match { return t.matches[:min(len(t.matches), len(shares))] }

func (t *tree) rescore() {
	t.matches = slices.DeleteFunc(t.matches, func(m *match) bool { return m.total == 0 })
	slices.SortFunc(t.matches, func(a, b *match) int { return cmp.Or(cmp.Compare(b.total, a.total), cmp.Compare(a.id, b.id)) })

	t.score = 0
	for i, m := range t.counted() {
		t.score += shares[i] * m.total
	}
}

// betterFirst breaks a tie by the ids, most of which start with their time.
func betterFirst(a, b *tree) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.rootID, a.rootID))
}

// ranking is the work of one query.
type ranking struct {
	*Index
	query Query
	stems []string
	// rarity is the inverse document frequency of each stem.
	rarity []float64
	known  stemmer
	// sessions has those that the query's filters allow, by number.
	sessions map[int64]indexed
}

// indexed is a row of the table "session".
type indexed struct{ id, rootID, agent string }

func (x *Index) newRanking(query Query, roots map[string]bool) (*ranking, error) {
	r := &ranking{
		Index: x, query: query, stems: stemsOfQuery(query.Text),
		known: stemmer{}, sessions: map[int64]indexed{},
	}

	var number int64
	var session indexed
	return r, eachRow(x.db, []any{&number, &session.id, &session.rootID, &session.agent}, func() {
		if roots == nil || roots[session.rootID] {
			r.sessions[number] = session
		}
	}, "SELECT number, id, root_id, agent FROM session WHERE ? IN ('', agent)", query.Agent)
}

// best returns as many trees as the query wants, best first, with their counted passages read.
func (r *ranking) best(ctx context.Context) (best []*tree, err error) {
	trees, err := r.trees()
	if err != nil {
		return nil, err
	}

	for len(trees) > 0 && len(best) < r.query.sessionLimit() {
		first := trees[0]
		trees = trees[1:]

		unread := slices.IndexFunc(first.counted(), func(m *match) bool { return !m.isRead })
		if unread < 0 {
			best = append(best, first)
			continue
		}
		if err := cmp.Or(ctx.Err(), r.read(ctx, first.matches[unread])); err != nil {
			return nil, err
		}

		if first.rescore(); first.score > 0 {
			at, _ := slices.BinarySearchFunc(trees, first, betterFirst)
			trees = slices.Insert(trees, at, first)
		}
	}
	return best, nil
}

// trees returns every tree that has a match, by its score in the index.
func (r *ranking) trees() (trees []*tree, err error) {
	matches, err := r.matches()
	if err != nil {
		return nil, err
	}

	byRoot := map[string]*tree{}
	for _, m := range matches {
		t := byRoot[m.session.rootID]
		if t == nil {
			t = &tree{rootID: m.session.rootID}
			byRoot[t.rootID] = t
			trees = append(trees, t)
		}
		m.sum()
		t.matches = append(t.matches, m)
	}

	for _, t := range trees {
		t.rescore()
	}
	trees = slices.DeleteFunc(trees, func(t *tree) bool { return t.score == 0 })
	slices.SortFunc(trees, betterFirst)
	return trees, nil
}

// matches returns the passages that have a stem of the query, and that its filters allow.
func (r *ranking) matches() (map[int64]*match, error) {
	var passages float64
	if err := r.db.QueryRow("SELECT count(*) FROM passage").Scan(&passages); err != nil {
		return nil, err
	}

	matches := map[int64]*match{}
	for i, stem := range r.stems {
		var withStem [maxImpact + 1][]int64
		count := 0.0
		for impact := 1; impact <= maxImpact; impact++ {
			ids, err := r.ids("SELECT group_concat(rowid) FROM stem WHERE stem MATCH ?", `"`+tokenOf(stem, impact)+`"`)
			if err != nil {
				return nil, err
			}
			withStem[impact] = ids
			count += float64(len(ids))
		}

		r.rarity = append(r.rarity, math.Log(1+(passages-count+0.5)/(count+0.5)))
		for impact, ids := range withStem {
			for _, id := range ids {
				if m := r.matchAt(matches, id); m != nil {
					m.scores[i] = r.rarity[i] * float64(impact)
				}
			}
		}
	}

	if r.query.Since.IsZero() && r.query.Until.IsZero() {
		return matches, nil
	}
	from, to := r.query.period()
	outside, err := r.ids("SELECT group_concat(id) FROM passage WHERE last_time < ? OR first_time >= ?", from, to)
	for _, id := range outside {
		delete(matches, id)
	}
	return matches, err
}

// matchAt returns the match of a passage, which it adds if need be. It is nil if the passage's session is not wanted.
func (r *ranking) matchAt(matches map[int64]*match, id int64) *match {
	m := matches[id]
	if m != nil {
		return m
	}
	if session, isWanted := r.sessions[id>>passageBits]; isWanted {
		m = &match{id: id, session: session, scores: make([]float64, len(r.stems))}
		matches[id] = m
	}
	return m
}

// ids runs a query whose one value is a list of numbers, which is many times quicker than a row for each.
func (r *ranking) ids(query string, args ...any) (ids []int64, err error) {
	var list *string
	if err := r.db.QueryRow(query, args...).Scan(&list); err != nil || list == nil {
		return nil, err
	}

	for text := range strings.SplitSeq(*list, ",") {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}
