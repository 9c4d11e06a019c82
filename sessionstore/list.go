package sessionstore

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Page is one page of the list.
type Page struct {
	Data   []Session `json:"data"`
	Cursor Cursors   `json:"cursor"`
}

// Cursors lead to the pages on either side. Each is nil where nothing lies beyond it.
type Cursors struct {
	Previous *string `json:"previous"`
	Next     *string `json:"next"`
}

// List returns one page. Every filter applies before the limit, so recent subagents never hide a root.
func (s *Store) List(ctx context.Context, query Query) (Page, error) {
	start, err := query.position()
	if err != nil {
		return Page{}, err
	}

	var page Page
	err = s.use(ctx, func(db *database) (err error) {
		page, err = list(db, start)
		return err
	})
	return page, err
}

// All returns the sessions of every page of a query.
func (s *Store) All(ctx context.Context, query Query) (sessions []Session, err error) {
	query.Limit = 10_000
	for {
		page, err := s.List(ctx, query)
		if err != nil {
			return nil, err
		}

		sessions = append(sessions, page.Data...)
		if page.Cursor.Next == nil {
			return sessions, nil
		}
		query.Cursor = *page.Cursor.Next
	}
}

func list(db *database, start position) (Page, error) {
	// One row more than the page tells whether anything lies beyond it.
	clauses, args := start.sql(start.Limit + 1)
	sessions, err := selectSessions(db, clauses, args...)
	if err != nil || len(sessions) == 0 {
		return Page{Data: sessions}, err
	}
	hasMore := len(sessions) > start.Limit
	sessions = sessions[:min(len(sessions), start.Limit)]

	// The rows are in the order of travel, which a "previous" cursor makes the opposite of the list's.
	direction := cmp.Or(start.Anchor.Direction, forward)
	var ahead, behind *string
	if hasMore {
		ahead = start.from(sessions[len(sessions)-1], direction).cursor()
	}
	if start.hasAnchor() {
		behind, err = cursorIfAny(db, start.from(sessions[0], opposite(direction)))
		if err != nil {
			return Page{}, err
		}
	}

	if direction == backward {
		slices.Reverse(sessions)
		return Page{sessions, Cursors{Previous: ahead, Next: behind}}, nil
	}
	return Page{sessions, Cursors{Previous: behind, Next: ahead}}, nil
}

// cursorIfAny returns the cursor of a position, or nil if no session lies beyond it.
func cursorIfAny(db *database, p position) (*string, error) {
	clauses, args := p.sql(1)
	found, err := selectColumn[int](db, "SELECT 1 FROM session "+clauses, args...)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return p.cursor(), nil
}

// sql returns the clauses that select the rows beyond the anchor, nearest first.
func (p position) sql(limit int) (clauses string, args []any) {
	beyond, order := "<", "DESC"
	if ascends := (p.Order == Ascending) != (p.Anchor.Direction == backward); ascends {
		beyond = ">"
		order = "ASC"
	}

	where := p.filters()
	if p.hasAnchor() {
		where.add("(time_updated, id) "+beyond+" (?, ?)", p.Anchor.Time, p.Anchor.ID)
	}

	conditions := strings.Join(where.sql, " AND ")
	clauses = fmt.Sprintf("WHERE %s ORDER BY time_updated %s, id %[2]s LIMIT ?", conditions, order)
	return clauses, append(where.args, limit)
}

// conditions are SQL expressions, with the values of their parameters.
type conditions struct {
	sql  []string
	args []any
}

func (c *conditions) add(sql string, args ...any) {
	c.sql = append(c.sql, sql)
	c.args = append(c.args, args...)
}

// addEqual adds nothing for an empty value.
func (c *conditions) addEqual(column, value string) {
	if value != "" {
		c.add(column+" = ?", value)
	}
}

// filters returns what must all hold of a session that the query selects.
func (q Query) filters() conditions {
	all := conditions{sql: []string{"true"}}
	if q.Parent == Roots() {
		all.add("parent_id IS NULL")
	}
	if q.Search != "" {
		all.add("instr(folded_title, ?)", fold(q.Search))
	}

	all.addEqual("parent_id", q.Parent.ID())
	all.addEqual("directory", withoutFinalSlash(q.Directory))
	all.addEqual("project_id", q.Project)
	all.addEqual("subpath", strings.Trim(q.Subpath, "/"))
	all.addEqual("workspace_id", q.Workspace)
	all.addEqual("agent", q.Agent)

	if !q.Since.IsZero() {
		all.add("time_updated >= ?", q.Since.UnixMilli())
	}
	if !q.Until.IsZero() {
		all.add("time_created < ?", q.Until.UnixMilli())
	}

	if len(q.Under) > 0 {
		// With a separator after both, /shop is not taken to hold /shopping.
		const separator = string(filepath.Separator)
		var under conditions
		for _, top := range q.Under {
			under.add("instr(directory || ?, ?) = 1", separator, strings.TrimRight(top, separator)+separator)
		}
		all.add("("+strings.Join(under.sql, " OR ")+")", under.args...)
	}
	return all
}
