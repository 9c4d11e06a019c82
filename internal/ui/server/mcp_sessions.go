package server

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"provenance/internal/base/hint"
	"provenance/internal/service"
	"provenance/internal/ui/report"
	"provenance/sessionstore"
)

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
	if _, isOurs := c.cursors.Load(input.Cursor); input.Cursor != "" && !isOurs {
		return answer{}, hint.Wrap(errors.New("this cursor is not from this server"), "start again without one")
	}

	store := c.resolver.Store
	query := sessionstore.Query{
		Parent: input.ParentID.Parent,
		Search: input.Search,
		Under:  c.scope,
		Limit:  listLimit(input.Limit),
		Cursor: input.Cursor,
	}

	// A parent in scope brings its subagents along, wherever they ran, and may be in a snapshot's store.
	if id := query.Parent.ID(); id != "" {
		parent, tree, err := c.find(ctx, id)
		if err != nil {
			return answer{}, err
		}
		store = c.resolver.StoreOf(tree)
		query.Parent = sessionstore.ChildrenOf(parent.ID)
		query.Under = nil
	}

	listed, err := service.List(ctx, store, query)
	if err != nil {
		return answer{}, err
	}
	listings, err := store.Listings(ctx, listed.Data)
	if err != nil {
		return answer{}, err
	}
	for i := range listings {
		listings[i].ShortID = listed.Data[i].ID // only that finds a shared session
	}

	page, _ := pageFrom(ctx, c, listed.Data, 0, pageBytes, func(p *report.Printer, sessions []sessionstore.Session) {
		p.Sessions(sessions, listings)
	})
	if len(page.items) < len(listed.Data) {
		// The cursor has to follow the last session that fits.
		query.Limit = len(page.items)
		listed, err = store.List(ctx, query)
	}

	result := answer{Quoted: map[string]any{"sessions": page.items}, text: page.text(), Note: page.note}
	if next := listed.Cursor.Next; next != nil {
		c.cursors.Store(*next, true)
		result.Next = nextPage{"cursor": *next}
	}
	return result, err
}

// listLimit returns how many sessions or hits a tool lists when it is asked for so many.
func listLimit(asked count) int {
	const (
		usual = 20
		most  = 100
	)
	return min(cmp.Or(int(asked), usual), most)
}
