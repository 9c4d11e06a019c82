package server

import (
	"context"
	"errors"
	"slices"

	"provenance/internal/diagnose/triage"
	"provenance/internal/privacy"
	"provenance/internal/ui/report"
	"provenance/resolver"
)

type blameLineInput struct {
	File string `json:"file" jsonschema:"A tracked file: absolute, or from the directory where the agent started."`
	Line count  `json:"line" jsonschema:"The line's number, from 1."`
}

func (c call) blameLine(ctx context.Context, input blameLineInput) (answer, error) {
	if input.Line < 1 {
		return answer{}, errors.New("lines count from 1")
	}
	found, err := c.resolver.Why(ctx, resolver.FileLines{File: input.File, First: int(input.Line), Last: int(input.Line)})
	if err != nil {
		return answer{}, err
	}

	found = privacy.For(c.scope.sees, found)
	page, _ := pageFrom(ctx, c, []triage.Attribution{found}, 0, pageBytes, each((*report.Printer).Blame))
	return answer{Quoted: page.items[0], text: page.text(), Note: withWithheldNote(page.note, found.Links)}, nil
}

type blameFileInput struct {
	File  string `json:"file" jsonschema:"A tracked file: absolute, or from the directory where the agent started."`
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
	page, more := pageFrom(ctx, c, runs, 0, pageBytes, each(printRun))
	result := answer{Quoted: map[string]any{"file": privacy.Redacted(ctx, c.gate, blame.File), "runs": page.items}}
	result.text = page.text()
	if more != nil {
		result.Next = nextPage{"first": runs[len(page.items)].First}
	}
	if slices.ContainsFunc(blame.Commits, resolver.Commit.IsIncomplete) {
		result.Note = "The sessions of some commits could not be searched or read; show_commit says why."
	}
	return result, nil
}

func printRun(p *report.Printer, run lineRun) {
	p.Lines(run.First, run.Last, resolver.BlamedLine{SHA: run.SHA, SessionID: run.SessionID, Seq: run.Seq})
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
