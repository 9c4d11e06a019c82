package sessionstore

import (
	"database/sql"

	"provenance/internal/base/cachedb"
)

// database is the index. The store's mutex guards it.
type database struct {
	*cachedb.Statements
	pool *sql.DB
}

func newDatabase(pool *sql.DB) *database {
	return &database{Statements: cachedb.Prepared(pool), pool: pool}
}
