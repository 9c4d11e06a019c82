package report

import (
	"context"
	"fmt"
	"io"

	"provenance/internal/privacy"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// Changes is the answer of diff, to be written as Markdown or as HTML. Both redact it.
type Changes struct {
	resolver.Diff
	// ShowsRest adds the lines that none of the requests led to.
	ShowsRest bool
}

func (c Changes) headline() string {
	return fmt.Sprintf("%s changed for %s", plural(len(c.Files), "file"), plural(len(c.Requests), "request"))
}

// Markdown writes the requests first, and as many of the hunks as the budget allows.
func (c Changes) Markdown(ctx context.Context, w io.Writer, gate *privacy.Gate) error {
	sections := view.SectionsOf(gate.Diff(ctx, c.Diff), c.ShowsRest)
	m := &markdown{}
	m.block(0, "### "+c.headline())

	for i, section := range sections {
		m.position = i + 1
		m.block(costAnswer, "#### "+prose(sectionTitle(section))+" ("+sectionCounts(section)+")")
		if cause := section.Cause; cause != nil {
			m.quote(costAnswer, "Asked", requestGist(cause.Text, 600))
			m.quote(costAnswer, "In answer to", ending(cause.Question, 500))
			m.why(cause.Why, cause.RootID)
		}

		for _, file := range section.Files {
			lines := hunkLines(file)
			if text := code(fileTitle(file.DiffFile), 300); len(lines) > 0 {
				m.block(costDetail, text+"\n\n"+fenced("diff", lines))
			} else {
				m.block(costDetail, text)
			}
		}
	}
	return m.finish(w, nil)
}

func hunkLines(file view.FileHunks) (lines []string) {
	for _, hunk := range file.Hunks {
		lines = append(lines, resolver.HunkHeader(hunk)+originsOf(hunk))
		for _, line := range hunk {
			lines = append(lines, line.Side.Sign()+line.Text)
		}
	}
	return lines
}

// HTML writes one page that needs nothing else.
func (c Changes) HTML(ctx context.Context, w io.Writer, gate *privacy.Gate) error {
	shown := view.Reader{Gate: gate}.Diff(ctx, c.Diff, c.ShowsRest, view.ExportedLines)
	return page{template: "changes", Title: c.headline(), View: shown}.write(w)
}
