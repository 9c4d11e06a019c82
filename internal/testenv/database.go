package testenv

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver "sqlite"
)

// LoadDatabase builds the SQLite database at path, in WAL mode as agents keep theirs, from the dump
// testdata/stores/name. In it, home replaces the recording's /home/dev.
func LoadDatabase(name, path, home string) error {
	dump, err := os.ReadFile(filepath.Join(Testdata(), "stores", name))
	if err != nil {
		return err
	}
	return ExecSQL(path, strings.ReplaceAll(string(dump), "/home/dev", home)+"PRAGMA journal_mode = WAL;")
}

// ExecSQL runs statements on the SQLite database at path, which it creates if need be.
func ExecSQL(path, statements string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}

	_, err = db.Exec("PRAGMA synchronous = OFF;" + statements)
	return errors.Join(err, db.Close())
}
