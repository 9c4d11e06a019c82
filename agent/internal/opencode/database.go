package opencode

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver "sqlite"

	"provenance/internal/base/cachedb"
)

// The only tables that are ever read. The same file holds the user's credentials.
const (
	v1Sessions = "session"
	v1Messages = "message"
	v1Parts    = "part"
	v2Sessions = "session_v2"
	v2Messages = "session_message"
	v2Parts    = "session_part"
)

// database is one read-only connection, for one goroutine at a time.
type database struct {
	pool       *sql.DB
	columns    map[string][]string
	statements *cachedb.Statements
}

// open waits as long as patience for a database that is locked.
func open(ctx context.Context, path string, patience time.Duration) (*database, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}

	pool, err := sql.Open("sqlite", readOnlyURL(path, patience))
	if err != nil {
		return nil, err
	}

	db := &database{pool: pool, columns: map[string][]string{}, statements: cachedb.Prepared(pool)}
	if err := db.readColumns(ctx); err != nil {
		db.close()
		return nil, err
	}
	return db, nil
}

func readOnlyURL(path string, patience time.Duration) string {
	options := url.Values{"mode": {"ro"}, "_pragma": {fmt.Sprintf("busy_timeout(%d)", patience.Milliseconds())}}
	if isAtRest(path) {
		// Otherwise SQLite would create a log beside the database, or fail where it may not.
		options.Set("immutable", "1")
	}

	location := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: options.Encode(),
	}
	return location.String()
}

// readColumns learns which of the tables and columns this release has.
func (db *database) readColumns(ctx context.Context) error {
	const query = `SELECT t.name, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
		WHERE t.name IN (?, ?, ?, ?, ?, ?)`
	tables := []any{v1Sessions, v1Messages, v1Parts, v2Sessions, v2Messages, v2Parts}

	var table, column string
	err := db.each(ctx, query, tables, []any{&table, &column}, func() {
		db.columns[table] = append(db.columns[table], column)
	})
	if err == nil && !db.has(v1Sessions) && !db.has(v2Sessions) {
		return errors.New("not a database of opencode 1.x or 2.x: it has no table of sessions")
	}
	return err
}

// isAtRest reports whether the file holds the whole database, as it does while no opencode is running.
func isAtRest(path string) bool {
	return !slices.ContainsFunc([]string{"-wal", "-journal"}, func(suffix string) bool {
		_, err := os.Stat(path + suffix)
		return err == nil
	})
}

func (db *database) close() {
	_ = db.pool.Close() // nothing was written
}

func (db *database) has(table string) bool { return db.columns[table] != nil }

// each scans every row of a query into columns, and then calls visit, which may be nil.
func (db *database) each(ctx context.Context, query string, args, columns []any, visit func()) error {
	if err := ctx.Err(); err != nil {
		return err
	}

	// The query gets no context: it is short, and the driver starts a goroutine for each that can be cancelled.
	rows, err := db.statements.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()

	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if visit != nil {
			visit()
		}
	}
	return rows.Err()
}

// timeColumn selects a time as a number, whatever was stored.
func timeColumn(expression string) string { return "CAST(coalesce(" + expression + ", 0) AS INTEGER)" }
