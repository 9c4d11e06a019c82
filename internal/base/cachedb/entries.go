package cachedb

import (
	"database/sql"
	"path/filepath"
	"sync"

	json "github.com/go-json-experiment/json/v1"
)

// Entry is a cached value. It replaces any earlier one with the same Name and Kind.
type Entry struct {
	Name, Kind string
	// Key stands for everything that Value depends on, so a reader compares it with its own.
	Key   int64
	Value []byte
}

var entriesSchema = Schema{
	Version: 1,
	CacheKB: 1000, // a value is read once
	SQL:     `CREATE TABLE IF NOT EXISTS entry (name TEXT, kind TEXT, key INTEGER, value BLOB, PRIMARY KEY (name, kind));`,
}

// Entries is a file of cached values. Whatever goes wrong with it, values are merely not found.
// It is safe for concurrent use, and a nil one keeps nothing.
type Entries struct {
	path string

	mutex sync.Mutex
	db    *sql.DB
	// statements are those of db.
	statements *Statements
	// isOff is true once the file has failed, so that a locked one is waited for only once.
	isOff bool
}

// EntriesIn returns the cache in a file of a directory, which is opened on first use. Without a directory it is nil.
func EntriesIn(dir, name string) *Entries {
	if dir == "" {
		return nil
	}
	return &Entries{path: filepath.Join(dir, name)}
}

// Close releases the file.
func (e *Entries) Close() {
	if e == nil {
		return
	}

	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.turnOff()
}

func (e *Entries) turnOff() {
	if e.db != nil {
		_ = e.db.Close() // every write has been committed
	}
	e.db, e.isOff = nil, true
}

func (e *Entries) use(operation func(*sql.DB) error) {
	if e == nil {
		return
	}

	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.isOff {
		return
	}

	var err error
	if e.db == nil {
		e.db, err = entriesSchema.OpenFile(e.path)
		e.statements = Prepared(e.db)
	}
	if err == nil {
		err = operation(e.db)
	}
	if err != nil {
		e.turnOff()
		RemoveIfSpoiled(e.path, err)
	}
}

// Get returns, by name, the entries of one kind that some names have.
func (e *Entries) Get(kind string, names ...string) map[string]Entry {
	const query = "SELECT name, key, value FROM entry WHERE kind = ? AND name IN (SELECT value FROM json_each(?))"

	found := map[string]Entry{}
	if len(names) == 0 {
		return found
	}

	e.use(func(*sql.DB) error {
		rows, err := e.statements.Query(query, kind, JSONArray(names))
		if err != nil {
			return err
		}
		defer rows.Close()

		for rows.Next() {
			entry := Entry{Kind: kind}
			if err := rows.Scan(&entry.Name, &entry.Key, &entry.Value); err != nil {
				return err
			}
			found[entry.Name] = entry
		}
		return rows.Err()
	})
	return found
}

// Load decodes the entry of one name into value, and reports whether there was one for the key.
func (e *Entries) Load(name, kind string, key int64, value any) bool {
	return e.Get(kind, name)[name].Decode(key, value)
}

// Put stores all of the entries, or none.
func (e *Entries) Put(entries ...Entry) {
	if len(entries) == 0 {
		return
	}

	e.use(func(db *sql.DB) error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // does nothing after the commit

		statements := Prepared(tx)
		for _, entry := range entries {
			_, err := statements.Exec("REPLACE INTO entry VALUES (?, ?, ?, ?)", entry.Name, entry.Kind, entry.Key, entry.Value)
			if err != nil {
				return err
			}
		}
		return tx.Commit()
	})
}

// Names returns those that have any entry.
func (e *Entries) Names() (names []string) {
	e.use(func(db *sql.DB) error {
		var list []byte
		if err := db.QueryRow("SELECT json_group_array(DISTINCT name) FROM entry").Scan(&list); err != nil {
			return err
		}
		return json.Unmarshal(list, &names)
	})
	return names
}

// KeepOnly removes each entry that does not have its name's key, and leaves nothing of it in the file or its log.
func (e *Entries) KeepOnly(keys map[string]int64) {
	const statement = "DELETE FROM entry WHERE (name, key) NOT IN (SELECT kept.key, kept.value FROM json_each(?) AS kept)"

	encoded, _ := json.Marshal(keys) // strings and numbers cannot fail
	e.use(func(db *sql.DB) error {
		_, err := db.Exec(statement, string(encoded))
		if err == nil {
			_, err = db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
		}
		return err
	})
}

// JSONArray returns a list as one argument of a query, which reads it with json_each. A nil list is an empty one.
func JSONArray[T string | int64](items []T) string {
	encoded, _ := json.Marshal(append([]T{}, items...)) // strings and numbers cannot fail
	return string(encoded)
}

// IsOn reports whether values are being kept.
func (e *Entries) IsOn() bool {
	if e == nil {
		return false
	}

	e.mutex.Lock()
	defer e.mutex.Unlock()
	return !e.isOff
}
