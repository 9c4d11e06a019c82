package server

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"provenance/internal/hint"
	"provenance/internal/privacy"
	"provenance/resolver"
	"provenance/sessionstore"
)

// count is an argument that cannot be negative.
type count int

type showInput struct {
	Revision string `json:"revision,omitempty" jsonschema:"A commit, or a range such as main..HEAD. The default is HEAD."`
	Offset   count  `json:"offset,omitempty" jsonschema:"How many commits to skip."`
}

func (c call) showCommit(ctx context.Context, input showInput) (answer, error) {
	whole, err := c.resolver.Resolve(ctx, cmp.Or(input.Revision, "HEAD"))
	if err != nil {
		return answer{}, err
	}
	return c.pageOfCommits(ctx, whole, input.Offset), nil
}

func (c call) pageOfCommits(ctx context.Context, whole resolver.Report, offset count) answer {
	page, next := pageFrom(ctx, c, privacy.For(c.scope.sees, whole).Commits, offset, pageBytes)
	var links []resolver.Link
	for _, commit := range page.items {
		links = append(links, commit.Sessions...)
	}
	return answer{Quoted: resolver.Report{Commits: page.items}, Next: next, Note: noteOn(links, page.note)}
}

// noteOn adds to note why any of the links has no text.
func noteOn(links []resolver.Link, note string) string {
	if slices.ContainsFunc(links, privacy.IsWithheld) {
		return strings.TrimSpace(note + " The text of a session that ran outside this repository is withheld; " + widerScope + ".")
	}
	return note
}

// parentFilter tells an argument that is null from one that is omitted.
type parentFilter struct{ sessionstore.Parent }

// UnmarshalJSON also takes the string "null", which some models send.
func (p *parentFilter) UnmarshalJSON(data []byte) error {
	return p.UnmarshalText([]byte(strings.Trim(string(data), `"`)))
}

type listInput struct {
	ParentID parentFilter `json:"parentID,omitzero" jsonschema:"Omitted: every session. null: only roots, which people started. A session id: only its direct subagents."`
	Search   string       `json:"search,omitempty" jsonschema:"A part of the title, in any letter case."`
	Limit    count        `json:"limit,omitempty" jsonschema:"The most sessions to return. The default is 20."`
	Cursor   string       `json:"cursor,omitempty" jsonschema:"From the last answer. It carries that call's search."`
}

func (c call) listSessions(ctx context.Context, input listInput) (answer, error) {
	const defaultLimit, maxLimit = 20, 100
	store := c.resolver.Store
	query := sessionstore.Query{
		Parent: input.ParentID.Parent, Search: input.Search, Under: c.scope,
		Limit: min(cmp.Or(int(input.Limit), defaultLimit), maxLimit), Cursor: input.Cursor,
	}
	if _, known := c.cursors.Load(input.Cursor); input.Cursor != "" && !known {
		return answer{}, hint.Wrap(errors.New("this cursor is not from this server"), "start again without one")
	}
	if id := query.Parent.ID(); id != "" {
		parent, tree, err := c.find(ctx, id)
		if err != nil {
			return answer{}, err
		}
		store, query.Parent, query.Under = tree.Store, sessionstore.ChildrenOf(parent.ID), nil
	}
	listed, err := list(ctx, store, query)
	page, _ := pageFrom(ctx, c, listed.Data, 0, pageBytes)
	if len(page.items) < len(listed.Data) {
		// The cursor has to follow the last session that fits.
		query.Limit = len(page.items)
		listed, err = store.List(ctx, query)
		page, _ = pageFrom(ctx, c, listed.Data, 0, pageBytes)
	}
	result := answer{Quoted: map[string]any{"sessions": page.items}, Note: page.note}
	if next := listed.Cursor.Next; next != nil {
		c.cursors.Store(*next, true)
		result.Next = map[string]any{"cursor": *next}
	}
	return result, err
}
