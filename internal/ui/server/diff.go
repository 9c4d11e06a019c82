package server

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"provenance/internal/privacy"
	"provenance/internal/service"
	"provenance/internal/ui/report"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// showDiff passes the gate, since it shows files as they are on disk.
func showDiff(w http.ResponseWriter, r *http.Request, res *service.Request) error {
	values, err := parameters(r)
	if err != nil {
		return err
	}

	diff, err := res.Diff(r.Context(), resolver.Change{
		Revision: values.Get("revision"), Session: values.Get("session"), Paths: values["path"],
		Staged: values.Get("staged") == "true", Blame: values.Get("blame") == "true",
	})
	if err != nil {
		return err
	}

	gate, err := res.NewGate()
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, privacy.Redacted(r.Context(), gate, diff))
}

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
	diff = privacy.For(c.scope.sees, diff)
	var links []resolver.Link
	for _, commit := range diff.Commits {
		links = append(links, commit.Sessions...)
	}
	diff.Commits = nil
	diff = privacy.Redacted(ctx, c.gate, diff)

	var text strings.Builder
	printer := report.NewPrinter(&text, report.Terminal{})
	printer.Diff(view.SectionsOf(diff, input.SessionID == ""))
	if err := printer.Flush(); err != nil {
		return answer{}, err
	}

	lines := slices.Collect(strings.Lines(text.String()))
	page := newPage[string](pageBytes)
	result := answer{}
	for i := int(input.Offset); i < len(lines) && result.Next == nil; i++ {
		if !page.add(lines[i]) {
			result.Next = nextPage{"offset": i}
		}
	}
	result.Quoted, result.Note = strings.Join(page.items, ""), withWithheldNote(page.note, links)
	return result, nil
}
