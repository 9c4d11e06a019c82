package sessionstore

import (
	"context"
	"database/sql"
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
	err = s.use(ctx, func(db *sql.DB) (err error) {
		page, err = list(db, start)
		return err
	})
	return page, err
}

func list(db *sql.DB, start position) (Page, error) {
	// One row more than the page tells whether anything lies beyond it.
	rest, args := start.sql(start.Limit + 1)
	sessions, err := selectSessions(db, rest, args...)
	if err != nil || len(sessions) == 0 {
		return Page{Data: sessions}, err
	}
	page := Page{Data: sessions[:min(len(sessions), start.Limit)]}
	onward, onwardCursor, back, backCursor := forward, &page.Cursor.Next, backward, &page.Cursor.Previous
	if start.Anchor.Direction == backward {
		onward, onwardCursor, back, backCursor = back, backCursor, onward, onwardCursor
	}
	if len(sessions) > start.Limit {
		*onwardCursor = start.from(page.Data[len(page.Data)-1], onward).cursor()
	}
	if start.Anchor.Direction != "" {
		behind := start.from(page.Data[0], back)
		rest, args := behind.sql(1)
		found, err := selectColumn[int](db, "SELECT 1 FROM session "+rest, args...)
		if err != nil {
			return Page{}, err
		}
		if len(found) > 0 {
			*backCursor = behind.cursor()
		}
	}
	if onward == backward {
		slices.Reverse(page.Data)
	}
	return page, nil
}

// sql returns the clauses that select the rows beyond the anchor, nearest first.
func (p position) sql(limit int) (clauses string, args []any) {
	conditions := []string{"true"}
	where := func(condition string, values ...any) {
		conditions, args = append(conditions, condition), append(args, values...)
	}
	if p.Parent == Roots() {
		where("parent_id IS NULL")
	} else if p.Parent.set {
		where("parent_id = ?", p.Parent.id)
	}
	if p.Search != "" {
		where("instr(folded_title, ?)", fold(p.Search))
	}
	for _, filter := range [][2]string{
		{"directory", withoutFinalSlash(p.Directory)},
		{"project_id", p.Project},
		{"subpath", strings.Trim(p.Subpath, "/")},
		{"workspace_id", p.Workspace},
		{"agent", p.Agent},
	} {
		if column, value := filter[0], filter[1]; value != "" {
			where(column+" = ?", value)
		}
	}
	if len(p.Under) > 0 {
		const separator = string(filepath.Separator)
		var alternatives []string
		var values []any
		for _, top := range p.Under {
			alternatives = append(alternatives, "instr(directory || ?, ?) = 1")
			values = append(values, separator, strings.TrimRight(top, separator)+separator)
		}
		where("("+strings.Join(alternatives, " OR ")+")", values...)
	}
	beyond, order := "<", "DESC"
	if (p.Order == Ascending) != (p.Anchor.Direction == backward) {
		beyond, order = ">", "ASC"
	}
	if p.Anchor.Direction != "" {
		where("(time_updated, id) "+beyond+" (?, ?)", p.Anchor.Time, p.Anchor.ID)
	}
	return "WHERE " + strings.Join(conditions, " AND ") + " ORDER BY time_updated " + order + ", id " + order + " LIMIT ?", append(args, limit)
}
