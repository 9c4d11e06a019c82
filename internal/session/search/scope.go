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
			under, err := store.All(ctx, sessionstore.Query{Parent: sessionstore.Roots(), Under: query.Under})
			if err != nil {
				return nil, err
			}
			for _, root := range under {
				roots[root.ID] = true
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
		shown := query.redacted(rootID, transcript.Event{Edits: []transcript.Edit{{Path: edited}}})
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
