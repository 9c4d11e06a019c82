package opencode

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"provenance/sessionstore"
)

// A locator is the path of a database, "#" and the id of a session.
func splitLocator(locator string) (path, id string) {
	at := strings.LastIndexByte(locator, '#')
	return locator[:max(at, 0)], locator[at+1:]
}

// entries gathers the sessions of one database, each once, with the version of all its rows.
type entries struct {
	path  string
	list  []sessionstore.Entry
	index map[string]int
	// active has the sessions that were updated lately, and so may be in the middle of a turn.
	active []string
}

// longestTurn is how long after a session's last update one of its messages may still change.
const longestTurn = 24 * time.Hour

func newEntries(path string) *entries { return &entries{path: path, index: map[string]int{}} }

func (e *entries) add(s session) {
	if time.Since(time.UnixMilli(s.updated)) < longestTurn {
		e.active = append(e.active, s.id)
	}

	if at, ok := e.index[s.id]; ok {
		e.list[at].Version += s.version()
		return
	}

	e.index[s.id] = len(e.list)
	e.list = append(e.list, sessionstore.Entry{Locator: e.path + "#" + s.id, Version: s.version()})
}

// addWrites adds the state of an active session's messages to its version. A call gets its result without
// a write to the session's own row.
func (e *entries) addWrites(ctx context.Context, db *database) error {
	for _, table := range []string{v1Messages, v1Parts, v2Messages, v2Parts} {
		if !slices.Contains(db.columns[table], "time_updated") {
			continue
		}

		query := "SELECT count(*) || '/' || total(time_updated % 1000000007) FROM " + table + " WHERE session_id = ?"
		for _, id := range e.active {
			var state string
			if err := db.each(ctx, query, []any{id}, []any{&state}, nil); err != nil {
				return err
			}
			e.list[e.index[id]].Version += " " + state
		}
	}
	return nil
}

// Scan yields the sessions of every database, merged by id.
func (a *source) Scan(ctx context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for _, path := range a.stores() {
			found := newEntries(path)
			err := a.connection.use(ctx, path, func(db *database) error {
				if err := db.eachSession(ctx, "TRUE", nil, found.add); err != nil {
					return err
				}
				return found.addWrites(ctx, db)
			})
			if err != nil && !yield(sessionstore.Entry{}, err) {
				return
			}

			for _, entry := range found.list {
				if !yield(entry, nil) {
					return
				}
			}
		}
	}
}

// Tree takes the id of a subagent too, as a commit has it when the database was locked.
// It returns the tree from every database that has it, and the store keeps the fullest.
func (a *source) Tree(ctx context.Context, id, _ string) ([]sessionstore.Entry, error) {
	if !strings.HasPrefix(id, "ses_") {
		return nil, nil
	}

	var found []sessionstore.Entry
	var trouble error
	for _, path := range a.stores() {
		tree := newEntries(path)
		err := a.connection.use(ctx, path, func(db *database) error { return db.tree(ctx, id, tree) })
		if err == nil {
			found = append(found, tree.list...)
		} else if !errors.Is(err, errNoSession) {
			trouble = err
		}
	}

	if len(found) > 0 {
		return found, nil
	}
	return nil, trouble
}

// tree adds the root of a session, and then its descendants, level by level.
func (db *database) tree(ctx context.Context, id string, tree *entries) error {
	root, err := db.rootOf(ctx, id)
	if err != nil {
		return err
	}

	queued := map[string]bool{root: true}
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		err := db.eachSession(ctx, "id = ?1 OR parent_id = ?1", []any{parent}, func(s session) {
			if s.id == parent {
				tree.add(s)
			} else if !queued[s.id] {
				queued[s.id] = true
				queue = append(queue, s.id)
			}
		})
		if err != nil {
			return err
		}
	}
	return tree.addWrites(ctx, db)
}
