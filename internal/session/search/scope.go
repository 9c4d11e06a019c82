package search

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"strings"

	"provenance/sessionstore"
	"provenance/transcript"
)

// rootsFor returns the ids of the trees that a query's directories and file allow, or nil if it allows all.
func (x *Index) rootsFor(ctx context.Context, query Query) (roots map[string]bool, err error) {
	if len(query.Under) > 0 {
		roots = map[string]bool{}
		for _, store := range x.stores() {
			if err := addRootsUnder(ctx, roots, store, query.Under); err != nil {
				return nil, err
			}
		}
	}
	if query.File == "" {
		return roots, nil
	}

	editors, err := x.editorsOf(query)
	maps.DeleteFunc(editors, func(id string, _ bool) bool { return roots != nil && !roots[id] })
	return editors, err
}

func addRootsUnder(ctx context.Context, roots map[string]bool, store *sessionstore.Store, directories []string) error {
	query := sessionstore.Query{Parent: sessionstore.Roots(), Under: directories, Limit: 10_000}
	for {
		page, err := store.List(ctx, query)
		for _, root := range page.Data {
			roots[root.ID] = true
		}

		if err != nil || page.Cursor.Next == nil {
			return err
		}
		query.Cursor = *page.Cursor.Next
	}
}

// editorsOf returns the roots of the trees that edited the query's file.
func (x *Index) editorsOf(query Query) (map[string]bool, error) {
	const statement = "SELECT root_id, path FROM edited JOIN session ON number = session WHERE instr(path, ?)"

	paths := map[string]string{}
	var rootID, edited string
	err := eachRow(x.db, []any{&rootID, &edited}, func() {
		if isFile(edited, query.File) {
			paths[rootID] = edited
		}
	}, statement, path.Base(filepath.ToSlash(query.File)))
	if err != nil {
		return nil, err
	}

	editors := map[string]bool{}
	for rootID, edited := range paths {
		// A path can hold a secret too.
		shown, err := query.redacted(rootID, transcript.Event{Edits: []transcript.Edit{{Path: edited}}})
		if err != nil {
			return nil, err
		}
		if len(shown.Edits) > 0 && isFile(shown.Edits[0].Path, query.File) {
			editors[rootID] = true
		}
	}
	return editors, nil
}

func isFile(edited, wanted string) bool {
	wanted = path.Clean(filepath.ToSlash(wanted))
	return edited == wanted || strings.HasSuffix(edited, "/"+wanted)
}

func (q Query) redacted(rootID string, event transcript.Event) (transcript.Event, error) {
	if q.Redact == nil {
		return event, nil
	}
	return q.Redact(rootID, event)
}
