package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"

	"provenance/agent/internal/jsonl"
)

// maxRow is the largest row that is decoded. A larger one is reported and stepped over.
const maxRow = 64 << 20

// limitedData selects a row's data, or NULL past the limit. SQLite knows the length without reading it.
var limitedData = fmt.Sprintf("iif(octet_length(data) <= %d, data, NULL)", maxRow)

// messageRef is a message that has not been read yet.
type messageRef struct {
	id      string
	created int64
	// kind is the type of a 2.x row, and empty for a row of 1.x.
	kind string
}

// allMessages is SQLite's LIMIT for no limit.
const allMessages = -1

// messages lists the first messages of a session, from both generations of tables.
// An imported message keeps its id, and is taken from 2.x.
func (db *database) messages(ctx context.Context, sessionID string, limit int) ([]messageRef, error) {
	var ref messageRef
	args := []any{sessionID, limit}
	columns := []any{&ref.id, &ref.created, &ref.kind}
	selectIDAndTime := "SELECT id, " + timeColumn("time_created")

	// 1.x has an unused table of the same name as 2.x's messages.
	var v2 []messageRef
	var notImported string
	if db.has(v2Sessions) && db.has(v2Messages) {
		query := selectIDAndTime + ", type FROM session_message WHERE session_id = ? ORDER BY seq LIMIT ?"
		if err := db.each(ctx, query, args, columns, func() { v2 = append(v2, ref) }); err != nil {
			return nil, err
		}
		notImported = " AND NOT EXISTS (SELECT 1 FROM session_message WHERE id = message.id)"
	}

	var v1 []messageRef
	if db.has(v1Messages) {
		query := selectIDAndTime + ", '' FROM message WHERE session_id = ?" + notImported +
			" ORDER BY time_created, id LIMIT ?"
		if err := db.each(ctx, query, args, columns, func() { v1 = append(v1, ref) }); err != nil {
			return nil, err
		}
	}
	return mergeByTime(v1, v2), nil
}

// mergeByTime keeps the order of each list, which in 2.x need not be that of time.
func mergeByTime(v1, v2 []messageRef) []messageRef {
	merged := make([]messageRef, 0, len(v1)+len(v2))
	for len(v1) > 0 && len(v2) > 0 {
		if v1[0].created < v2[0].created {
			merged = append(merged, v1[0])
			v1 = v1[1:]
		} else {
			merged = append(merged, v2[0])
			v2 = v2[1:]
		}
	}
	return append(append(merged, v1...), v2...)
}

// tables are where one generation keeps messages and their parts.
type tables struct {
	messages, parts string
	// partOrder is the column that orders a message's parts.
	partOrder string
}

func (ref messageRef) tables() tables {
	if ref.kind == "" {
		return tables{messages: v1Messages, parts: v1Parts, partOrder: "id"}
	}
	return tables{messages: v2Messages, parts: v2Parts, partOrder: "ordinal"}
}

// message reads a message with its parts. What cannot be decoded becomes its damage, or a part's.
func (db *database) message(ctx context.Context, ref messageRef) (message, error) {
	table := ref.tables().messages
	query := "SELECT " + limitedData + " FROM " + table + " WHERE id = ?"

	var m message
	var data sql.RawBytes
	err := db.each(ctx, query, []any{ref.id}, []any{&data}, func() {
		m.damage = decode(data, &m, table, ref.id)
		if kind := cmp.Or(ref.kind, m.Role); !slices.Contains(knownRoles, kind) {
			m.unknown = unknownRow(kind, data, table, ref.id)
		}
	})
	if err != nil {
		return message{}, err
	}

	m.Role = cmp.Or(ref.kind, m.Role)
	m.Time.Created = cmp.Or(m.Time.Created, jsonl.Millis(ref.created))
	if m.Role == "" && m.damage == nil {
		m.damage = fmt.Errorf("table %s, row %s: it has no role", table, ref.id)
	}

	parts, err := db.parts(ctx, ref)
	if parts != nil {
		m.Content = parts
	}
	return m, err
}

// parts is nil for a message that holds its parts itself.
func (db *database) parts(ctx context.Context, ref messageRef) ([]part, error) {
	in := ref.tables()
	if !db.has(in.parts) {
		return nil, nil
	}
	query := "SELECT " + in.partOrder + ", " + timeColumn("time_created") + ", " + limitedData +
		" FROM " + in.parts + " WHERE message_id = ? ORDER BY " + in.partOrder

	var parts []part
	var key string
	var stored jsonl.Millis
	var data sql.RawBytes
	err := db.each(ctx, query, []any{ref.id}, []any{&key, &stored, &data}, func() {
		row := key + " of " + ref.id
		p := part{stored: stored}
		p.damage = decode(data, &p, in.parts, row)
		if p.damage == nil && p.Type == "" {
			p.damage = fmt.Errorf("table %s, row %s: it has no type", in.parts, row)
		}
		if !slices.Contains(knownParts, p.Type) {
			p.damage = cmp.Or(p.damage, unknownRow(p.Type, data, in.parts, row))
		}
		parts = append(parts, p)
	})
	return parts, err
}

// These are read, or repeat what others say.
var (
	knownRoles = []string{"user", "assistant", "shell", "compaction", "synthetic", "system", "skill"}
	knownParts = []string{
		"text", "reasoning", "tool", "step-start", "step-finish", "snapshot", "patch", "file", "agent", "subtask",
		"compaction", "retry",
	}
)

func unknownRow(kind string, data []byte, table, row string) error {
	if cause := jsonl.UnknownKind(kind, data); cause != nil {
		return fmt.Errorf("table %s, row %s: %w", table, row, cause)
	}
	return nil
}

func decode(data []byte, value any, table, row string) error {
	if data == nil {
		return fmt.Errorf("table %s, row %s: empty, or longer than the limit of %d MiB", table, row, maxRow>>20)
	}
	if err := jsonl.Unmarshal(data, value); err != nil {
		return fmt.Errorf("table %s, row %s: %w", table, row, err)
	}
	return nil
}

// firstDirectory returns where a session began, given where it is now: 2.x can move one.
func (db *database) firstDirectory(ctx context.Context, refs []messageRef, current string) (string, error) {
	for _, ref := range refs {
		if ref.kind == "location-switched" {
			m, err := db.message(ctx, ref)
			return cmp.Or(m.Previous.Location.Directory, current), err
		}
	}
	return current, nil
}
