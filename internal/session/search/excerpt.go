package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"provenance/transcript"
)

// This file reads a passage that matches, to see which stems may be shown and where they stand closest.

// scoredHit is a step's best place for the query's stems.
type scoredHit struct {
	Hit
	score float64
	// has says, for each stem, whether it stands anywhere in the step.
	has []bool
}

// maxHits is how many steps are shown of a tree.
const maxHits = 3

// batchSteps is how many steps are read before it is asked whether the rest could add much.
const batchSteps = 50

// read finds the best steps of a match, and drops the score of each stem that none of its steps shows.
// It stops early in a long passage that has shown every word of the query.
func (r *ranking) read(ctx context.Context, m *match) error {
	shown := make([]bool, len(r.stems))
	for after := int64(0); len(m.hits) < maxHits || slices.Contains(shown, false); {
		events, err := r.eventsOf(ctx, m, after)
		if err != nil {
			return err
		}

		r.addHits(m, events, shown)
		if len(events) < batchSteps {
			break
		}
		after = events[len(events)-1].Seq
	}

	for i := range m.scores {
		if !shown[i] {
			m.scores[i] = 0
		}
	}
	m.sum()
	m.isRead = true
	return nil
}

// addHits gives a match the best of some steps, and notes which stems they show.
func (r *ranking) addHits(m *match, events []transcript.Event, shown []bool) {
	type candidate struct {
		event *transcript.Event
		hit   *scoredHit
	}
	var candidates []candidate
	for i, event := range events {
		if hit := r.hitIn(m.session, event); hit.score > 0 {
			candidates = append(candidates, candidate{&events[i], hit})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return betterHitFirst(a.hit, b.hit) })

	// Redaction is slow, so it is spent only on steps that may yet add a stem or be among the best.
	for _, c := range candidates {
		mayBeBest := len(m.hits) < maxHits || betterHitFirst(c.hit, m.hits[maxHits-1]) < 0
		if !mayBeBest && !addsStem(c.hit.has, shown) {
			continue
		}

		if r.query.Redact != nil {
			c.hit = r.hitIn(m.session, r.query.Redact(m.session.rootID, *c.event))
		}
		for i, has := range c.hit.has {
			shown[i] = shown[i] || has
		}
		if c.hit.score > 0 && !m.isTitle() {
			m.hits = append(m.hits, c.hit)
			slices.SortFunc(m.hits, betterHitFirst)
			m.hits = m.hits[:min(len(m.hits), maxHits)]
		}
	}
}

func addsStem(has, shown []bool) bool {
	for i := range has {
		if has[i] && !shown[i] {
			return true
		}
	}
	return false
}

func betterHitFirst(a, b *scoredHit) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.Time, b.Time), cmp.Compare(a.Seq, b.Seq))
}

// eventsOf returns the next batch of a passage's steps that the query's dates allow. A title comes as a prompt.
func (r *ranking) eventsOf(ctx context.Context, m *match, after int64) (events []transcript.Event, err error) {
	if m.isTitle() {
		session, _, err := r.session(ctx, m.session.id)
		return []transcript.Event{{Kind: transcript.Prompt, Text: titleOf(session)}}, err
	}

	const statement = `SELECT json FROM passage CROSS JOIN step CROSS JOIN body ON body.number = step.body
		WHERE passage.id = ? AND session = ? AND seq BETWEEN max(first_seq, ?) AND last_seq
		AND +step.id >= ? AND +step.id < ? ORDER BY seq LIMIT ?`
	from, to := r.query.period()

	var body []byte
	var damage error
	err = eachRow(r.db, []any{&body}, func() {
		event, err := r.decode(body)
		events = append(events, event)
		damage = cmp.Or(damage, err)
	}, statement, m.id, m.id>>passageBits, after+1, firstIDAt(from), firstIDAt(to), batchSteps)
	return events, cmp.Or(err, damage)
}

// hitIn returns the place in an event where the rarest stems stand together. Its score is zero if it has none.
func (r *ranking) hitIn(session indexed, event transcript.Event) *scoredHit {
	best := &scoredHit{has: make([]bool, len(r.stems))}
	for _, field := range r.query.fieldsOf(event) {
		places := r.placesIn(field.text)
		for _, place := range places {
			best.has[place.stem] = true
		}

		// What was said explains more than code with the same words.
		run, score := r.densest(places)
		if score *= 2 + min(weights[field.part], 1.5); score > best.score {
			best.score = score
			best.Hit = Hit{SessionID: session.id, RootID: session.rootID, Agent: session.agent}
			best.place(event, field, run[0].start, run[len(run)-1].end)
		}
	}
	return best
}

// place is a word that has a stem of the query.
type place struct{ start, end, stem int }

func (r *ranking) placesIn(text string) (places []place) {
	offset := 0
	for word := range wordsOf(text) {
		start := offset + strings.Index(text[offset:], word)
		offset = start + len(word)

		for _, stem := range r.known.stemsOf(word) {
			if at := slices.Index(r.stems, stem); at >= 0 {
				places = append(places, place{start, offset, at})
			}
		}
	}
	return places
}

// densest returns the short run of places whose distinct stems are rarest together.
func (r *ranking) densest(places []place) (best []place, bestScore float64) {
	const longest = 100 // bytes

	seen := make([]bool, len(r.stems))
	for first := range places {
		clear(seen)
		score := 0.0
		for last := first; last < len(places) && (last == first || places[last].end-places[first].start <= longest); last++ {
			if stem := places[last].stem; !seen[stem] {
				seen[stem] = true
				score += r.rarity[stem]
			}

			isShorter := score == bestScore && last+1-first < len(best)
			if score > bestScore || isShorter {
				best, bestScore = places[first:last+1], score
			}
		}
	}
	return best, bestScore
}
