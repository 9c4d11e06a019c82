package server

import (
	"cmp"
	"context"

	"provenance/internal/history/stats"
	"provenance/internal/privacy"
	"provenance/internal/session/dates"
	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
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

	print := each((*report.Printer).Show)
	if view.IsReview(input.Revision, whole) {
		print = func(p *report.Printer, commits []resolver.Commit) { p.Review(view.ReviewOf(commits)) }
	}
	return c.pageOfCommits(ctx, whole, input.Offset, print), nil
}

func (c call) pageOfCommits(ctx context.Context, whole resolver.Report, offset count, print printer[resolver.Commit]) answer {
	page, next := pageFrom(ctx, c, privacy.For(c.scope.sees, whole).Commits, offset, pageBytes, print)
	note := withWithheldNote(page.note, linksOfCommits(page.items))
	return answer{Quoted: resolver.Report{Commits: page.items}, text: page.text(), Next: next, Note: note}
}

func linksOfCommits(commits []resolver.Commit) (links []resolver.Link) {
	for _, commit := range commits {
		links = append(links, commit.Sessions...)
	}
	return links
}

type logInput struct {
	Revision  string `json:"revision,omitempty" jsonschema:"A range, or a commit for its history. The default is HEAD."`
	SessionID string `json:"sessionID,omitempty" jsonschema:"List only the commits of this session's tree."`
	Offset    count  `json:"offset,omitempty" jsonschema:"How many commits to skip."`
}

func (c call) listCommits(ctx context.Context, input logInput) (answer, error) {
	const mostCommits = 50

	// find refuses a session that is out of scope.
	if input.SessionID != "" {
		if _, _, err := c.find(ctx, input.SessionID); err != nil {
			return answer{}, err
		}
	}

	log, err := c.resolver.Log(ctx, resolver.Selection{
		Revision: input.Revision,
		Session:  input.SessionID,
		Limit:    int(input.Offset) + mostCommits + 1,
	})
	if err != nil {
		return answer{}, err
	}

	end := min(int(input.Offset)+mostCommits, len(log.Commits))
	print := func(p *report.Printer, commits []resolver.Commit) { p.Log(resolver.Report{Commits: commits}) }
	result := c.pageOfCommits(ctx, resolver.Report{Commits: log.Commits[:end]}, input.Offset, print)
	if result.Next == nil && end < len(log.Commits) {
		result.Next = nextPage{"offset": end}
	}
	return result, nil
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

	page, next := pageFrom(ctx, c, figures.Groups, input.Offset, pageBytes, func(p *report.Printer, groups []stats.Group) {
		figures.Groups = groups
		p.Stats(figures)
	})
	figures.Groups = page.items
	return answer{Quoted: figures, text: page.text(), Next: next, Note: page.note}, nil
}
