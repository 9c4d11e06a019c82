package server

import (
	"cmp"
	"context"
	"slices"

	"provenance/internal/privacy"
	"provenance/internal/stats"
	"provenance/resolver"
)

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

type blameFileInput struct {
	File  string `json:"file" jsonschema:"A file that git tracks: absolute, or from the directory in which the agent was started."`
	First count  `json:"first,omitempty" jsonschema:"The first line. The default is 1."`
	Last  count  `json:"last,omitempty" jsonschema:"The last line. The default is the file's last."`
}

// lineRun is neighbouring lines with one origin. It leaves their text out, which the agent can read in the file.
type lineRun struct {
	First     int    `json:"first"`
	Last      int    `json:"last"`
	SHA       string `json:"sha"`
	SessionID string `json:"sessionID,omitempty"`
	Seq       int64  `json:"seq,omitempty"`
}

func (c call) blameFile(ctx context.Context, input blameFileInput) (answer, error) {
	lines := resolver.FileLines{File: input.File, First: int(input.First), Last: int(input.Last)}
	blame, err := c.resolver.Blame(ctx, lines)
	if err != nil {
		return answer{}, err
	}

	runs := runsOf(blame.Lines)
	page, more := pageFrom(ctx, c, runs, 0, pageBytes)
	result := answer{Quoted: map[string]any{"file": privacy.Redacted(ctx, c.gate, blame.File), "runs": page.items}}
	if more != nil {
		result.Next = nextPage{"first": runs[len(page.items)].First}
	}
	if slices.ContainsFunc(blame.Commits, resolver.Commit.IsIncomplete) {
		result.Note = "The sessions of some commits could not be searched or read; show_commit says why."
	}
	return result, nil
}

func runsOf(lines []resolver.BlamedLine) (runs []lineRun) {
	sameOrigin := func(a, b resolver.BlamedLine) bool {
		return a.SHA == b.SHA && a.SessionID == b.SessionID && a.Seq == b.Seq
	}

	for i, line := range lines {
		if i == 0 || !sameOrigin(line, lines[i-1]) {
			runs = append(runs, lineRun{First: line.Line, SHA: line.SHA, SessionID: line.SessionID, Seq: line.Seq})
		}
		runs[len(runs)-1].Last = line.Line
	}
	return runs
}

type statsInput struct {
	Revision string `json:"revision,omitempty" jsonschema:"A range, or a commit for its history. The default is HEAD."`
	By       string `json:"by,omitempty" jsonschema:"author (the default), agent, model, directory or week."`
	Offset   count  `json:"offset,omitempty" jsonschema:"How many groups to skip."`
}

func (c call) countLines(ctx context.Context, input statsInput) (answer, error) {
	figures, err := stats.Run(ctx, c.resolver, input.Revision, stats.By(input.By))
	if err != nil {
		return answer{}, err
	}

	page, next := pageFrom(ctx, c, figures.Groups, input.Offset, pageBytes)
	figures.Groups = page.items
	return answer{Quoted: figures, Next: next, Note: page.note}, nil
}
