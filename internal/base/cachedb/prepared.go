package cachedb

import "database/sql"

// Preparer is a database or a transaction. Its end also closes the statements.
type Preparer interface {
	Prepare(query string) (*sql.Stmt, error)
}

// Statements runs SQL, and parses each statement only once, which can take longer than running it.
// It keeps every statement, so values belong in args. It is for one goroutine at a time.
type Statements struct {
	preparer Preparer
	byQuery  map[string]*sql.Stmt
}

// Prepared returns statements that run on a database or in a transaction.
func Prepared(preparer Preparer) *Statements {
	return &Statements{preparer: preparer, byQuery: map[string]*sql.Stmt{}}
}

// Exec is [sql.DB.Exec].
func (s *Statements) Exec(query string, args ...any) (sql.Result, error) {
	statement, err := s.prepare(query)
	if err != nil {
		return nil, err
	}
	return statement.Exec(args...)
}

// Query is [sql.DB.Query]. Close the rows before the same query is run again.
func (s *Statements) Query(query string, args ...any) (*sql.Rows, error) {
	statement, err := s.prepare(query)
	if err != nil {
		return nil, err
	}
	return statement.Query(args...)
}

// ScanRow scans the first row of a query into fields, or returns [sql.ErrNoRows].
func (s *Statements) ScanRow(fields []any, query string, args ...any) error {
	statement, err := s.prepare(query)
	if err != nil {
		return err
	}
	return statement.QueryRow(args...).Scan(fields...)
}

func (s *Statements) prepare(query string) (*sql.Stmt, error) {
	if s.byQuery[query] == nil {
		statement, err := s.preparer.Prepare(query)
		if err != nil {
			return nil, err
		}
		s.byQuery[query] = statement
	}
	return s.byQuery[query], nil
}
