package opencode

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"provenance/trailer"
	"provenance/transcript"
)

// maxDepth ends a chain of parents that leads in a circle.
const maxDepth = 100

var errNoSession = errors.New("no such session")

// session is a row of either generation's table.
type session struct {
	id, parent, title                      string
	project, workspace, directory, subpath string
	release                                string
	created, updated                       int64
}

// version changes with any field: a session can be renamed or moved without being updated.
func (s session) version() string {
	fields := []string{s.parent, s.title, s.project, s.workspace, s.directory, s.subpath}
	hash := fnv.New64a()
	hash.Write([]byte(strings.Join(fields, "\x00")))

	return strconv.FormatInt(s.updated, 36) + "@" + strconv.FormatUint(hash.Sum64(), 36)
}

// laterMessage is the time of a message that came after the session's last update. 1.x does not
// update a session for a command that the user types, and that command may be a commit.
const laterMessage = `(SELECT max(m.time_created, m.time_updated) FROM message AS m
	WHERE m.session_id = session.id AND m.time_created > session.time_updated ORDER BY m.time_created DESC LIMIT 1)`

// eachSession visits the rows that meet a condition, 2.x's before 1.x's. 2.x imports the sessions
// of 1.x once and leaves them in place, and either may then go on with them, so one id can come twice.
func (db *database) eachSession(ctx context.Context, condition string, args []any, visit func(session)) error {
	var s session
	fields := []any{
		&s.id, &s.parent, &s.title, &s.project, &s.workspace, &s.directory, &s.subpath, &s.release,
		&s.created, &s.updated,
	}

	for _, table := range []string{v2Sessions, v1Sessions} {
		if !db.has(table) {
			continue
		}

		query := "SELECT " + db.sessionColumns(table) + " FROM " + table + " WHERE " + condition
		if err := db.each(ctx, query, args, fields, func() { visit(s) }); err != nil {
			return err
		}
	}
	return nil
}

// sessionColumns selects the fields of a [session], in their order.
func (db *database) sessionColumns(table string) string {
	columns := []string{"id"}
	for _, column := range []string{"parent_id", "title", "project_id", "workspace_id", "directory", "path", "version"} {
		if !slices.Contains(db.columns[table], column) {
			column = "NULL" // early releases have no workspace_id or path
		}
		columns = append(columns, "coalesce("+column+", '')")
	}

	updated := "time_updated"
	if table == v1Sessions && db.has(v1Messages) {
		updated = laterMessage + ", time_updated"
	}
	columns = append(columns, timeColumn("time_created"), timeColumn(updated))
	return strings.Join(columns, ", ")
}

// session returns the row that was updated last.
func (db *database) session(ctx context.Context, id string) (session, error) {
	var newest session
	err := db.eachSession(ctx, "id = ?", []any{id}, func(s session) {
		if newest.id == "" || s.updated > newest.updated {
			newest = s
		}
	})
	if err == nil && newest.id == "" {
		err = fmt.Errorf("%w: %s", errNoSession, id)
	}
	return newest, err
}

// total returns what 2.x has counted for a session. That of 1.x is only the sum of its messages.
func (db *database) total(ctx context.Context, id string) (spent transcript.Usage, err error) {
	if !slices.Contains(db.columns[v2Sessions], "tokens_cache_write") {
		return spent, nil
	}

	const query = `SELECT ifnull(tokens_input, 0), ifnull(tokens_output + tokens_reasoning, 0),
		ifnull(tokens_cache_read, 0), ifnull(tokens_cache_write, 0), ifnull(cost, 0) FROM session_v2 WHERE id = ?`
	columns := []any{&spent.Input, &spent.Output, &spent.CacheRead, &spent.CacheWrite, &spent.Cost}
	err = db.each(ctx, query, []any{id}, columns, nil)
	return spent, err
}

// rootOf returns the topmost session that the rows name, even if its own row is gone.
func (db *database) rootOf(ctx context.Context, id string) (string, error) {
	for depth := range maxDepth + 1 {
		s, err := db.session(ctx, id)
		isLostAncestor := errors.Is(err, errNoSession) && depth > 0
		if err != nil && !isLostAncestor {
			return "", err
		}
		if s.parent == "" {
			return id, nil
		}

		if canonical, _ := trailer.ParseID(s.parent); canonical != s.parent {
			return "", fmt.Errorf("session %s: its parent %.80q is not a session id", id, s.parent)
		}
		id = s.parent
	}
	return "", fmt.Errorf("session %s: more than %d ancestors", id, maxDepth)
}
