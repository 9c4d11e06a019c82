package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"provenance/transcript"
)

// candidates returns the statement for the steps that may hold a pattern, newest first.
func candidates(query Query, sought pattern, roots map[string]bool) (statement string, args []any, err error) {
	end, err := query.end()
	if err != nil {
		return "", nil, err
	}

	// A text without a word, such as "=>", has to be looked for in every step.
	source := "step"
	id := "step.id"
	var conditions []string
	if expression := sought.expression(); expression != "" {
		source = "term CROSS JOIN step ON step.id = term.rowid"
		id = "term.rowid"
		conditions = append(conditions, "term MATCH ?")
		args = append(args, expression)
	}

	conditions = append(conditions, id+" >= ?", id+" < ?", "? IN ('', agent)")
	from, to := query.period()
	args = append(args, firstIDAt(from), min(end, firstIDAt(to)), query.Agent)
	if roots != nil {
		ids, err := json.Marshal(slices.Collect(maps.Keys(roots)))
		if err != nil {
			return "", nil, err
		}
		conditions = append(conditions, "root_id IN (SELECT value FROM json_each(?))")
		args = append(args, string(ids))
	}

	// CROSS JOIN fixes the order of the tables, so that the rows come sorted and the reading can stop early.
	return fmt.Sprintf(`SELECT step.id, session.id, root_id, agent, json FROM %s
		CROSS JOIN session ON session.number = step.session CROSS JOIN body ON body.number = step.body
		WHERE %s ORDER BY %s DESC`, source, strings.Join(conditions, " AND "), id), args, nil
}

// find returns more hits than the query's limit if there are more.
func (x *Index) find(ctx context.Context, query Query, sought pattern, roots map[string]bool) ([]Hit, error) {
	statement, args, err := candidates(query, sought, roots)
	if err != nil {
		return nil, err
	}
	rows, err := x.db.Query(statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()

	found := collector{hits: []Hit{}}
	for len(found.hits) <= query.hitLimit() && ctx.Err() == nil && rows.Next() {
		var hit Hit
		var id int64
		var body []byte
		if err := rows.Scan(&id, &hit.SessionID, &hit.RootID, &hit.Agent, &body); err != nil {
			return nil, err
		}
		hit.Cursor = strconv.FormatInt(id, 10)

		event, err := x.decode(body)
		if err != nil {
			return nil, err
		}
		if !hit.match(event, query, sought) {
			continue
		}

		// Redaction is slow, so it is spent only on what matches without it.
		event = query.redacted(hit.RootID, event)
		if query.Redact == nil || hit.match(event, query, sought) {
			found.add(hit, event.Copied)
		}
	}
	return found.hits, cmp.Or(ctx.Err(), rows.Err())
}

func (x *Index) decode(body []byte) (event transcript.Event, err error) {
	if err := json.Unmarshal(body, &event, jsontext.AllowInvalidUTF8(true)); err != nil {
		return event, fmt.Errorf("%s is damaged, and can be deleted: %w", x.Path, err)
	}
	return event, nil
}

// match fills the hit in if the event holds the pattern.
func (h *Hit) match(event transcript.Event, query Query, sought pattern) bool {
	for _, field := range query.fieldsOf(event) {
		if start, end, found := sought.find(field.text); found {
			h.place(event, field, start, end)
			return true
		}
	}
	return false
}

// place says where in an event the hit stands.
func (h *Hit) place(event transcript.Event, field field, start, end int) {
	h.Seq = event.Seq
	h.Time = event.Time
	h.Kind = event.Kind
	h.In = field.part
	h.File = field.file
	h.Excerpt = excerptOf(field.text, start, end)
	h.Snippet = h.Excerpt.Before + h.Excerpt.Match + h.Excerpt.After
}

// collector keeps one hit of a step and its copies in forks, which have its time and so come beside it.
type collector struct {
	hits       []Hit
	lastIsCopy bool
}

func (c *collector) add(hit Hit, isCopy bool) {
	last := len(c.hits) - 1
	repeats := last >= 0 && c.hits[last].Time == hit.Time && c.hits[last].Snippet == hit.Snippet

	switch {
	case repeats && isCopy:
		c.hits[last].Cursor = hit.Cursor
		return
	case repeats && c.lastIsCopy:
		c.hits[last] = hit // the original takes the copy's place
	default:
		c.hits = append(c.hits, hit)
	}
	c.lastIsCopy = isCopy
}
