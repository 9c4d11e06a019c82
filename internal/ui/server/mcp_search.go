package server

import (
	"cmp"
	"context"

	"provenance/internal/session/dates"
	"provenance/internal/session/search"
	"provenance/internal/ui/report"
)

type searchInput struct {
	Text   string `json:"text" jsonschema:"Words in any order and form, a phrase, a path, an identifier or a session id."`
	Agent  string `json:"agent,omitempty" jsonschema:"Only the sessions of this agent."`
	Since  string `json:"since,omitempty" jsonschema:"A date such as 2026-03-01, or an age such as 30d."`
	Until  string `json:"until,omitempty" jsonschema:"The last day to search, or an age."`
	File   string `json:"file,omitempty" jsonschema:"Only the sessions that edited a file whose path ends with this."`
	Limit  count  `json:"limit,omitempty" jsonschema:"The most sessions, and exact hits, to return. The defaults are 10 and 20."`
	Cursor string `json:"cursor,omitempty" jsonschema:"From the last answer, with the other arguments unchanged."`
}

func (c call) searchSessions(ctx context.Context, input searchInput) (answer, error) {
	period, err := dates.Parse(input.Since, input.Until)
	if err != nil {
		return answer{}, err
	}

	query := search.Query{
		Text: input.Text, Under: c.scope, Agent: input.Agent, Since: period.Since, Until: period.Until, File: input.File,
		Cursor: input.Cursor,
	}
	if input.Limit != 0 {
		query.Limit = listLimit(input.Limit)
	}
	found, err := c.service.Search(ctx, query, c.gate)
	if err != nil {
		return answer{}, err
	}

	// Only JSON lists the exact hits, which have a cursor, and so get what the sessions leave.
	budget := pageBytes
	if c.wantsJSON {
		budget = pageBytes * 2 / 3
	} else {
		found.Hits, found.Next = nil, ""
	}
	sessions, more := pageFrom(ctx, c, found.Sessions, 0, budget, (*report.Printer).Search)
	hits, _ := pageFrom(ctx, c, found.Hits, 0, pageBytes-sizeOf(sessions.items), nil)

	result := answer{
		Quoted: search.Result{Sessions: sessions.items, Hits: hits.items}, text: sessions.text(), Note: cmp.Or(sessions.note, hits.note),
	}
	if more != nil {
		result.Note = "Only the best sessions fit; more words or a filter would narrow the search."
	}
	if len(found.Warnings) > 0 {
		result.Note = "Some transcripts could not be searched; 'provenance search' names them."
	}
	if found.Next != "" || len(hits.items) < len(found.Hits) {
		result.Next = nextPage{"cursor": found.Hits[len(hits.items)-1].Cursor}
	}
	return result, nil
}
