package sessionstore

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
)

// schemaVersion rises when the schema changes, or when a source would load a file differently.
const schemaVersion = 2

// A stamp is the hash of an entry's source, locator and version: a refresh reads the entries whose
// stamp is new, and forgets the rows whose stamp is gone. The two indexes that give the list its
// order carry the folded title, so that a search does not visit the table.
const schema = `
CREATE TABLE IF NOT EXISTS session (
	id           TEXT PRIMARY KEY,
	parent_id    TEXT,
	root_id      TEXT NOT NULL,
	agent        TEXT NOT NULL,
	name         TEXT NOT NULL,
	title        TEXT NOT NULL,
	time_created INTEGER NOT NULL,
	time_updated INTEGER NOT NULL,
	directory    TEXT NOT NULL,
	workspace_id TEXT NOT NULL,
	project_id   TEXT NOT NULL,
	subpath      TEXT NOT NULL,
	transcript   TEXT,
	locator      TEXT NOT NULL,
	source       TEXT NOT NULL,
	stamp        INTEGER NOT NULL,
	time_first   INTEGER NOT NULL,
	folded_title TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS session_by_time   ON session (time_updated, id, folded_title);
CREATE INDEX IF NOT EXISTS session_by_parent ON session (parent_id, time_updated, id, folded_title);
CREATE INDEX IF NOT EXISTS session_by_root   ON session (root_id);
CREATE INDEX IF NOT EXISTS session_by_stamp  ON session (stamp);
CREATE TABLE IF NOT EXISTS not_session (stamp INTEGER PRIMARY KEY);
`

var (
	errOlderSchema = errors.New("index of an older release")
	errNewerSchema = errors.New("index of a newer release")
)

func openFile(path string) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// Titles are private, and SQLite gives its side files the mode of this one. An existing file is
	// not opened here: closing it would drop the locks of any other store in this process.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		if err := file.Close(); err != nil {
			return nil, err
		}
	}
	return openDatabase((&url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path)}).String())
}

func openDatabase(name string) (*sql.DB, error) {
	// Without an immediate lock, a transaction that starts to write fails at once while another one does.
	db, err := sql.Open("sqlite", name+"?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=synchronous(NORMAL)&_pragma=cache_size(-16000)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // a second connection to ":memory:" would be another database
	if err := createSchema(db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func createSchema(db *sql.DB) error {
	var version int
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	switch {
	case version == schemaVersion:
		return nil
	case version > schemaVersion:
		return errNewerSchema
	case version != 0:
		return errOlderSchema
	}
	_, err := db.Exec(fmt.Sprintf("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; %s PRAGMA user_version = %d; COMMIT", schema, schemaVersion))
	return err
}
