// Package cachedb opens SQLite databases that only their owner may read, and that can be thrown away.
package cachedb

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Schema is the SQL that makes a database's tables. Its Version rises when they, or what goes into them, change.
type Schema struct {
	SQL     string
	Version int
	// CacheKB is how much of the file is kept in memory. Zero means 16 MB.
	CacheKB int
}

var (
	errOlderSchema = errors.New("index of an older release")
	errNewerSchema = errors.New("index of a newer release")
)

// OpenFile opens the database at path, and makes it if there is none.
func (s Schema) OpenFile(path string) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}

	// SQLite gives its side files the mode of this one. An existing file is not opened here:
	// closing it would drop the locks of any other connection in this process.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		if err := file.Close(); err != nil {
			return nil, err
		}
	}
	return s.open((&url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path)}).String())
}

// OpenMemory opens a new database that lasts until it is closed.
func (s Schema) OpenMemory() (*sql.DB, error) { return s.open(":memory:") }

func (s Schema) open(name string) (*sql.DB, error) {
	// Without an immediate lock, a transaction that starts to write fails at once while another one does.
	options := "?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=synchronous(NORMAL)" +
		fmt.Sprintf("&_pragma=cache_size(-%d)", cmp.Or(s.CacheKB, 16_000)) +
		"&_pragma=secure_delete(ON)" // what is deleted may have been a password

	db, err := sql.Open("sqlite", name+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // a second connection to ":memory:" would be another database

	if err := s.create(db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// create makes the tables of a new database, and refuses one of another version.
func (s Schema) create(db *sql.DB) error {
	var version int
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}

	switch {
	case version == s.Version:
		return nil
	case version > s.Version:
		return errNewerSchema
	case version != 0:
		return errOlderSchema
	}

	const script = "PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; %s PRAGMA user_version = %d; COMMIT"
	_, err := db.Exec(fmt.Sprintf(script, s.SQL, s.Version))
	return err
}

// IsFault reports whether err comes from the database itself.
func IsFault(err error) bool { return errors.As(err, new(*sqlite.Error)) }

// IsBusy reports whether err says that another process is writing.
func IsBusy(err error) bool { return primaryCode(err) == sqlite3.SQLITE_BUSY }

// primaryCode drops the detail that SQLite puts in the higher bytes of a code.
func primaryCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

// RemoveIfSpoiled removes the closed database at path if cause says that it is damaged or from an
// older release, so that a new one can be started. It reports whether that was so.
func RemoveIfSpoiled(path string, cause error) bool {
	code := primaryCode(cause)
	isDamaged := code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || code == sqlite3.SQLITE_ERROR
	if !isDamaged && !errors.Is(cause, errOlderSchema) {
		return false
	}

	for _, suffix := range []string{"-wal", "-shm", ""} {
		_ = os.Remove(path + suffix) // if it stays, the next process fails on it too, and works in memory
	}
	return true
}
