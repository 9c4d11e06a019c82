package server

import (
	"context"
	"slices"
	"strings"

	"provenance/internal/privacy"
	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

type diffInput struct {
	Revision  string   `json:"revision,omitempty" jsonschema:"A commit, or a range like main..HEAD. The default is all uncommitted work."`
	Staged    bool     `json:"staged,omitempty" jsonschema:"Without a revision: only the index."`
	SessionID string   `json:"sessionID,omitempty" jsonschema:"Only the lines of this session."`
	Paths     []string `json:"paths,omitempty" jsonschema:"Only these files or directories."`
	Blame     bool     `json:"blame,omitempty" jsonschema:"Say who had written the removed lines."`
	Offset    count    `json:"offset,omitempty" jsonschema:"How many lines of the diff to skip."`
}

// showDiff answers with the lines that the terminal shows, which are a fraction of the size of the JSON.
func (c call) showDiff(ctx context.Context, input diffInput) (answer, error) {
	diff, err := c.resolver.Diff(ctx, resolver.Change{
		Revision: input.Revision, Staged: input.Staged, Session: input.SessionID, Paths: input.Paths, Blame: input.Blame,
	})
	if err != nil {
		return answer{}, err
	}
	links := linksOfCommits(privacy.For(c.scope.sees, diff.Commits))
	diff = privacy.For(c.scope.sees, c.gate.Diff(ctx, diff))

	text := report.Text(func(p *report.Printer) { p.Diff(view.SectionsOf(diff, input.SessionID == "")) })
	lines := slices.Collect(strings.Lines(text))

	c.wantsJSON = true // both formats have these lines, and JSON takes more room
	page := newPage[string](c, pageBytes, nil)
	result := answer{}
	for i := int(input.Offset); i < len(lines) && result.Next == nil; i++ {
		if !page.add(lines[i]) {
			result.Next = nextPage{"offset": i}
		}
	}
	result.text = strings.Join(page.items, "")
	result.Quoted, result.Note = result.text, withWithheldNote(page.note, links)
	return result, nil
}
