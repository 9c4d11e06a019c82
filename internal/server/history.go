package server

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"

	"provenance/internal/privacy"
	"provenance/internal/stats"
	"provenance/resolver"
	"provenance/sessionstore"
)

func listCommits(w http.ResponseWriter, r *http.Request, res *resolver.Resolver) error {
	values, err := parameters(r)
	if err != nil {
		return err
	}
	limit, err := number(values, "limit", 0, 1, math.MaxInt32)
	if err != nil {
		return err
	}

	selection := resolver.Selection{Revision: values.Get("revision"), Session: values.Get("session"), Limit: int(limit)}
	log, err := res.Log(r.Context(), selection)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, log)
}

// blameFile alone of the API's routes passes the gate: it shows files that no transcript has, as they are on disk.
func (b Backend) blameFile(w http.ResponseWriter, r *http.Request, res *resolver.Resolver) error {
	values, err := parameters(r)
	if err != nil {
		return err
	}
	first, err := number(values, "first", 1, 1, math.MaxInt32)
	if err != nil {
		return err
	}
	last, err := number(values, "last", 0, first, math.MaxInt32)
	if err != nil {
		return err
	}
	if values.Get("file") == "" {
		return fmt.Errorf("%w query: file is missing", sessionstore.ErrInvalidQuery)
	}

	blame, err := res.Blame(r.Context(), resolver.FileLines{File: values.Get("file"), First: int(first), Last: int(last)})
	if err != nil {
		return err
	}
	gate, err := b.newGate()
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, privacy.Redacted(r.Context(), gate, blame))
}

func countLines(w http.ResponseWriter, r *http.Request, res *resolver.Resolver) error {
	values, err := parameters(r)
	if err != nil {
		return err
	}

	figures, err := stats.Run(r.Context(), res, values.Get("revision"), stats.By(values.Get("by")))
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, figures)
}

type logInput struct {
	Revision  string `json:"revision,omitempty" jsonschema:"A range, or a commit for its history. The default is HEAD."`
	SessionID string `json:"sessionID,omitempty" jsonschema:"List only the commits of this session's tree."`
	Offset    count  `json:"offset,omitempty" jsonschema:"How many commits to skip."`
}

func (c call) listCommits(ctx context.Context, input logInput) (answer, error) {
	// No page holds so many, so the search need not go further.
	const beyondPage = pageBytes / 100

	if input.SessionID != "" {
		if _, _, err := c.find(ctx, input.SessionID); err != nil {
			return answer{}, err
		}
	}
	selection := resolver.Selection{Revision: input.Revision, Session: input.SessionID, Limit: int(input.Offset) + beyondPage}
	log, err := c.resolver.Log(ctx, selection)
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
	blame, err := c.resolver.Blame(ctx, resolver.FileLines{File: input.File, First: int(input.First), Last: int(input.Last)})
	if err != nil {
		return answer{}, err
	}

	runs := runsOf(blame.Lines)
	page, more := pageFrom(ctx, c, runs, 0, pageBytes)
	result := answer{Quoted: map[string]any{"file": privacy.Redacted(ctx, c.gate, blame.File), "runs": page.items}}
	if more != nil {
		result.Next = map[string]any{"first": runs[len(page.items)].First}
	}
	if slices.ContainsFunc(blame.Commits, resolver.Commit.IsIncomplete) {
		result.Note = "The sessions of some commits could not be searched or read; show_commit says why."
	}
	return result, nil
}

func runsOf(lines []resolver.BlamedLine) (runs []lineRun) {
	for i, line := range lines {
		continues := i > 0 && line.SHA == lines[i-1].SHA && line.SessionID == lines[i-1].SessionID && line.Seq == lines[i-1].Seq
		if !continues {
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
