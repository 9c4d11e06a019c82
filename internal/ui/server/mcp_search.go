package server

import (
	"context"

	"provenance/internal/session/search"
)

type searchInput struct {
	Text   string `json:"text" jsonschema:"A phrase, a path or an identifier, as plain text in any letter case."`
	Agent  string `json:"agent,omitempty" jsonschema:"Only the sessions of this agent."`
	Since  string `json:"since,omitempty" jsonschema:"A date such as 2026-03-01, or an age such as 30d."`
	File   string `json:"file,omitempty" jsonschema:"Only the sessions that edited a file whose path ends with this."`
	Limit  count  `json:"limit,omitempty" jsonschema:"The most hits to return. The default is 20."`
	Cursor string `json:"cursor,omitempty" jsonschema:"From the last answer, with the other arguments unchanged."`
}

func (c call) searchSessions(ctx context.Context, input searchInput) (answer, error) {
	since, err := search.ParseSince(input.Since)
	if err != nil {
		return answer{}, err
	}

	found, err := redactedSearch(ctx, c.search, c.gate, search.Query{
		Text: input.Text, Under: c.scope, Agent: input.Agent, Since: since, File: input.File,
		Limit: listLimit(input.Limit), Cursor: input.Cursor,
	})
	if err != nil {
		return answer{}, err
	}

	page, _ := pageFrom(ctx, c, found.Hits, 0, pageBytes)
	result := answer{Quoted: search.Result{Hits: page.items}, Note: page.note}
	if len(found.Warnings) > 0 {
		result.Note = "Some transcripts could not be searched; 'provenance search' names them."
	}
	if found.Next != "" || len(page.items) < len(found.Hits) {
		result.Next = nextPage{"cursor": found.Hits[len(page.items)-1].Cursor}
	}
	return result, nil
}
