package sessionstore

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"provenance/internal/parse/prompt"
)

// sessionColumns matches [Session.fields].
// The path of a transcript is the longest value in a row, and is NULL where the locator repeats it.
const sessionColumns = `id, ifnull(parent_id, ''), root_id, agent, name, title, time_created, time_updated,
	directory, workspace_id, project_id, subpath, ifnull(transcript, locator), remote, head_commit, version, alias`

func (s *Session) fields() []any {
	return []any{
		&s.ID, &s.ParentID, &s.RootID, &s.Agent, &s.Name, &s.Title, &s.Time.Created, &s.Time.Updated,
		&s.Location.Directory, &s.Location.WorkspaceID, &s.ProjectID, &s.Subpath, &s.Transcript,
		&s.Metadata.Remote, &s.Metadata.Commit, &s.Metadata.Version, &s.Metadata.Alias,
	}
}

// selectSessions returns the rows that follow "FROM session" in rest. The slice is never nil.
func selectSessions(db *database, rest string, args ...any) ([]Session, error) {
	return selectAll(db, (*Session).fields, "SELECT "+sessionColumns+" FROM session "+rest, args...)
}

// selectColumn returns the values of a query with one column.
func selectColumn[T any](db *database, query string, args ...any) ([]T, error) {
	return selectAll(db, func(value *T) []any { return []any{value} }, query, args...)
}

// selectAll returns a T for each row. fields says where in a T the columns go.
func selectAll[T any](db *database, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()

	all := []T{}
	var value T
	targets := fields(&value)
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, rows.Err()
}

// upsert keeps ids unique: of two files with one id, the one that got further is listed.
const upsert = `
INSERT INTO session VALUES (?1, ` + valuesAfterID + `)
ON CONFLICT (id) DO UPDATE SET
	(parent_id, root_id, agent, name, title, time_created, time_updated, directory, workspace_id,
	 project_id, subpath, transcript, locator, source, stamp, time_first, folded_title,
	 remote, head_commit, version, alias)
	= (` + valuesAfterID + `)
WHERE ?8 > time_updated OR (locator, source) = (?14, ?15)`

const valuesAfterID = `nullif(?2, ''), ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12,
	nullif(?13, ?14), ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22`

// upsertValues returns the parameters of upsert, which are in the order of the table's columns.
func upsertValues(entry loadedEntry) []any {
	r := entry.record
	title := prompt.Shorten(r.Title)
	first := r.Time.Created
	if r.FirstEvent != 0 {
		first = min(first, r.FirstEvent)
	}

	return []any{
		r.ID, r.ParentID, r.RootID, r.Agent, r.Name, title, r.Time.Created, r.Time.Updated,
		withoutFinalSlash(r.Location.Directory), r.Location.WorkspaceID, r.ProjectID, r.Subpath, r.Transcript,
		entry.locator, entry.source.Name(), entry.stamp, first, fold(title),
		withoutCredentials(r.Metadata.Remote), r.Metadata.Commit, r.Metadata.Version, r.Metadata.Alias,
	}
}

// withoutCredentials drops the user, the password and the query from a remote's URL.
func withoutCredentials(remote string) string {
	scheme, address, isURL := strings.Cut(remote, "://")
	if !isURL {
		return remote // a path, or user@host:path, which has no place for a password
	}

	address, _, _ = strings.Cut(address[strings.LastIndexByte(address, '@')+1:], "?")
	return scheme + "://" + address
}

// fold makes texts equal that differ only in letter case, or in how an accent is encoded.
func fold(text string) string {
	if isASCII := !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }); isASCII {
		return strings.ToLower(text) // the same result, many times quicker
	}
	return norm.NFC.String(cases.Fold().String(text))
}

// withoutFinalSlash leaves "/" as it is.
func withoutFinalSlash(directory string) string {
	if trimmed := strings.TrimRight(directory, `/\`); trimmed != "" {
		return trimmed
	}
	return directory
}
