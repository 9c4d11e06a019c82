package opencode

import (
	"context"
	"fmt"
	"sync"
	"time"

	"provenance/agent/internal/disk"
)

// connectionLife bounds how long opencode's files are held open, and how long a new table goes unnoticed.
const connectionLife = time.Second

// connection shares one open database among calls, since opening it costs as much as a hundred queries.
type connection struct {
	mutex sync.Mutex
	db    *database
	// state tells whether db is still the file, as it was. A database opened at rest notices no writes.
	state fileState
}

type fileState struct {
	path, version string
	atRest        bool
}

// use calls read, which must be brief, with the database at path. An error names the database.
func (c *connection) use(ctx context.Context, path string, read func(*database) error) error {
	file, err := disk.Stat(path)
	if err != nil {
		return err
	}
	state := fileState{path: path, version: file.Version, atRest: isAtRest(path)}

	c.mutex.Lock()
	defer c.mutex.Unlock()

	if c.db == nil || c.state != state {
		err = c.reopen(ctx, state)
	}
	if err == nil {
		err = read(c.db)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (c *connection) reopen(ctx context.Context, state fileState) error {
	c.drop(c.db)
	db, err := open(ctx, state.path, readPatience)
	if err != nil {
		return err
	}
	c.db = db
	c.state = state

	time.AfterFunc(connectionLife, func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.drop(db)
	})
	return nil
}

// drop closes db, unless that has been done and another has taken its place.
func (c *connection) drop(db *database) {
	if db != nil && db == c.db {
		db.close()
		c.db = nil
	}
}
