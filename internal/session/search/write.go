package search

import (
	"cmp"
	"database/sql"
	"errors"
	"slices"

	"provenance/internal/base/cachedb"
)

// A step's id is its time in milliseconds, followed by idBits that tell the steps of one millisecond apart.
const idBits = 21

// firstIDAt returns the least id of a step at a time.
func firstIDAt(milliseconds int64) int64 {
	const latest = 1<<(63-idBits) - 2
	return min(max(milliseconds, 0), latest) << idBits
}

// writer runs the statements of one transaction. After a failure it does nothing, and keeps the error.
type writer struct {
	statements *cachedb.Statements
	err        error
}

// run returns the rowid of what a statement has inserted.
func (w *writer) run(statement string, args ...any) int64 {
	if w.err != nil {
		return 0
	}

	var result sql.Result
	var rowid int64
	if result, w.err = w.statements.Exec(statement, args...); w.err == nil {
		rowid, w.err = result.LastInsertId()
	}
	return rowid
}

func (w *writer) eachRow(fields []any, visit func(), query string, args ...any) {
	if w.err == nil {
		w.err = eachRow(w.statements, fields, visit, query, args...)
	}
}

type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// eachRow scans each row of a query into fields, and calls visit.
func eachRow(db querier, fields []any, visit func(), query string, args ...any) error {
	rows, err := db.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()

	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// newStep is a step that the index lacks, with the number of its session.
type newStep struct {
	step
	session int64
}

// writeBatch renews some sessions and forgets others, in one transaction.
func writeBatch(db *sql.DB, batch []reading, gone []string) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	w := &writer{statements: cachedb.Prepared(tx)}

	for _, id := range gone {
		w.forget(id)
	}
	if len(gone) > 0 {
		// FTS5 only marks a row as deleted, and keeps its words until it merges them.
		w.run("INSERT INTO term (term) VALUES ('optimize')")
		w.run("INSERT INTO stem (stem) VALUES ('optimize')")
	}

	var added []newStep
	for _, r := range batch {
		added = append(added, w.renew(r)...)
	}

	// FTS5 starts a new segment whenever an id is lower than the last.
	slices.SortStableFunc(added, func(a, b newStep) int { return cmp.Compare(a.time, b.time) })
	for _, step := range added {
		w.insert(step)
	}

	if w.err != nil {
		return errors.Join(w.err, tx.Rollback())
	}
	return tx.Commit()
}

func (w *writer) numberOf(sessionID string) (number int64) {
	w.eachRow([]any{&number}, func() {}, "SELECT number FROM session WHERE id = ?", sessionID)
	return number
}

func (w *writer) forget(sessionID string) {
	number := w.numberOf(sessionID)
	w.keepOnly(number, nil)
	w.replacePassages(number, nil)
	w.run("DELETE FROM edited WHERE session = ?", number)
	w.run("DELETE FROM session WHERE number = ?", number)
}

// renew replaces what is known of a session, and returns the steps that remain to be inserted.
func (w *writer) renew(r reading) []newStep {
	// A session without a version is read again next time.
	version := sql.NullInt64{Int64: r.version, Valid: r.err == nil}
	w.run(`INSERT INTO session (id, root_id, agent, version) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT (id) DO UPDATE SET root_id = ?2, agent = ?3, version = ?4`,
		r.session.ID, r.session.RootID, r.session.Agent, version)
	number := w.numberOf(r.session.ID)

	w.run("DELETE FROM edited WHERE session = ?", number)
	for path := range r.edited {
		w.run("INSERT INTO edited VALUES (?, ?)", number, path)
	}

	w.replacePassages(number, r.passages)

	var added []newStep
	kept := w.keepOnly(number, r.steps)
	for _, step := range r.steps {
		if !kept[step.seq] {
			added = append(added, newStep{step, number})
		}
	}
	return added
}

func (w *writer) replacePassages(session int64, passages []indexedPassage) {
	first := session << passageBits
	w.run("DELETE FROM stem WHERE rowid IN (SELECT id FROM passage WHERE id BETWEEN ? AND ?)", first, first+maxPassages)
	w.run("DELETE FROM passage WHERE id BETWEEN ? AND ?", first, first+maxPassages)

	for i, p := range passages {
		id := first + int64(i)
		w.run("INSERT INTO passage VALUES (?, ?, ?, ?, ?)", id, p.firstSeq, p.lastSeq, p.start, p.end)
		w.run("INSERT INTO stem (rowid, tokens) VALUES (?, ?)", id, p.tokens)
	}
}

// keepOnly deletes a session's steps but for those that are unchanged, whose Seq it returns.
func (w *writer) keepOnly(session int64, steps []step) (kept map[int64]bool) {
	hashes := map[int64]int64{}
	for _, step := range steps {
		hashes[step.seq] = step.hash
	}

	kept = map[int64]bool{}
	var stale []int64
	var id, seq, hash int64
	w.eachRow([]any{&id, &seq, &hash}, func() {
		kept[seq] = hashes[seq] == hash
		if !kept[seq] {
			stale = append(stale, id)
		}
	}, "SELECT id, seq, hash FROM step WHERE session = ? ORDER BY id", session)

	for _, id := range stale {
		w.run("DELETE FROM term WHERE rowid = ?", id)
		w.run("DELETE FROM body WHERE number = (SELECT body FROM step WHERE id = ?)", id)
		w.run("DELETE FROM step WHERE id = ?", id)
	}
	return kept
}

func (w *writer) insert(step newStep) {
	body := w.run("INSERT INTO body (json) VALUES (?)", step.body)

	// The id is the first that is free in the step's millisecond.
	id := w.run(`INSERT INTO step VALUES (
		coalesce((SELECT max(id) + 1 FROM step WHERE id >= ?1 AND id < ?1 + ?2), ?1), ?3, ?4, ?5, ?6)`,
		firstIDAt(step.time), 1<<idBits, step.session, step.seq, step.hash, body)

	w.run("INSERT INTO term (rowid, words) VALUES (?, ?)", id, step.words)
}
