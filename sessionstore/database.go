package sessionstore

import "database/sql"

// database is the index with its prepared queries. A long history asks the same few thousands of times,
// and parsing one takes longer than answering it. The store's mutex guards it.
type database struct {
	*sql.DB
	prepared map[string]*sql.Stmt
}

func newDatabase(db *sql.DB) *database {
	return &database{DB: db, prepared: map[string]*sql.Stmt{}}
}

// Query is [sql.DB.Query], but parses each query only once. Values belong in args, so that the queries stay few.
func (d *database) Query(query string, args ...any) (*sql.Rows, error) {
	if d.prepared[query] == nil {
		statement, err := d.Prepare(query) // closed together with the database
		if err != nil {
			return nil, err
		}
		d.prepared[query] = statement
	}
	return d.prepared[query].Query(args...)
}
