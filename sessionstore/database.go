package sessionstore

import (
	"database/sql"

	"provenance/internal/prepared"
)

// database is the index. The store's mutex guards it.
type database struct {
	*prepared.Statements
	pool *sql.DB
}

func newDatabase(pool *sql.DB) *database {
	return &database{Statements: prepared.On(pool), pool: pool}
}
