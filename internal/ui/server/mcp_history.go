package server

import (
	"cmp"
	"context"

	"provenance/internal/history/stats"
	"provenance/internal/privacy"
	"provenance/internal/session/dates"
	"provenance/resolver"
)

type showInput struct {
	Revision string `json:"revision,omitempty" jsonschema:"A commit, or a range like main..HEAD. The default is HEAD."`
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
	return answer{Quoted: resolver.Report{Commits: page.items}, Next: next, Note: withWithheldNote(page.note, links)}
}

type logInput struct {
	Revision  string `json:"revision,omitempty" jsonschema:"A range, or a commit for its history. The default is HEAD."`
	SessionID string `json:"sessionID,omitempty" jsonschema:"List only the commits of this session's tree."`
	Offset    count  `json:"offset,omitempty" jsonschema:"How many commits to skip."`
}

func (c call) listCommits(ctx context.Context, input logInput) (answer, error) {
	// No page holds so many, so the search need not go further.
	const beyondPage = pageBytes / 100

	// find refuses a session that is out of scope.
	if input.SessionID != "" {
		if _, _, err := c.find(ctx, input.SessionID); err != nil {
			return answer{}, err
		}
	}

	log, err := c.resolver.Log(ctx, resolver.Selection{
		Revision: input.Revision,
		Session:  input.SessionID,
		Limit:    int(input.Offset) + beyondPage,
	})
	if err != nil {
		return answer{}, err
	}
	return c.pageOfCommits(ctx, log, input.Offset), nil
}

type statsInput struct {
	Revision string `json:"revision,omitempty" jsonschema:"A range, or a commit for its history. The default is HEAD."`
	By       string `json:"by,omitempty" jsonschema:"author (the default), agent, model, directory, week or month."`
	Since    string `json:"since,omitempty" jsonschema:"The first day or month to count, such as 2026-03, or an age such as 30d."`
	Until    string `json:"until,omitempty" jsonschema:"The last day or month to count."`
	Offset   count  `json:"offset,omitempty" jsonschema:"How many groups to skip."`
}

func (c call) countLines(ctx context.Context, input statsInput) (answer, error) {
	period, err := dates.Parse(input.Since, input.Until)
	if err != nil {
		return answer{}, err
	}
	figures, err := c.resolver.Stats(ctx, stats.Query{Revision: input.Revision, Period: period}, stats.By(input.By))
	if err != nil {
		return answer{}, err
	}

	page, next := pageFrom(ctx, c, figures.Groups, input.Offset, pageBytes)
	figures.Groups = page.items
	return answer{Quoted: figures, Next: next, Note: page.note}, nil
}
