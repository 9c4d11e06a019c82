package sessionstore

import "provenance/internal/base/cachedb"

// schemaVersion rises when the schema changes, or when a source would load a file differently.
const schemaVersion = 3

// A stamp is the hash of an entry's source, locator and version: a refresh reads the entries whose
// stamp is new, and forgets the rows whose stamp is gone. The two indexes that give the list its
// order carry the folded title, so that a search does not visit the table. For the same reason,
// session_by_root carries the stamp.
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
	folded_title TEXT NOT NULL,
	remote       TEXT NOT NULL,
	head_commit  TEXT NOT NULL,
	version      TEXT NOT NULL,
	alias        TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS session_by_time   ON session (time_updated, id, folded_title);
CREATE INDEX IF NOT EXISTS session_by_parent ON session (parent_id, time_updated, id, folded_title);
CREATE INDEX IF NOT EXISTS session_by_root   ON session (root_id, stamp);
CREATE INDEX IF NOT EXISTS session_by_alias  ON session (alias) WHERE alias <> '';
CREATE TABLE IF NOT EXISTS not_session (stamp INTEGER PRIMARY KEY);
`

var index = cachedb.Schema{SQL: schema, Version: schemaVersion}
