package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"provenance/internal/ui/view"
	"provenance/resolver"
)

const unexplained = "No edit of an agent explains these changes"

// Diff prints each request with its reason, and then its hunks as git would.
func (p *Printer) Diff(sections []view.Section) {
	for i, section := range sections {
		if i > 0 {
			p.println("")
		}

		p.row(p.paint(yellow, "━━ "+sectionTitle(section)) + "  " + p.paint(faint, sectionCounts(section)))
		if section.Cause != nil {
			p.askedAndWhy(*section.Cause, 2)
		}
		for _, file := range section.Files {
			p.println("")
			p.fileHunks(file)
		}
	}
}

func sectionTitle(section view.Section) string {
	if section.Cause == nil {
		return unexplained
	}
	return causeTitle(*section.Cause)
}

func causeTitle(cause resolver.Cause) string {
	facts := []string{Line(cause.Agent) + " " + shortID(cause.RootID)}
	if cause.Seq > 0 {
		facts[0] += fmt.Sprintf(", step %d", cause.Seq)
	}
	facts = append(facts, time.UnixMilli(cause.Edit.Time).Format("2 Jan 2006"))

	var commits []string
	for _, sha := range cause.Commits {
		commits = append(commits, short(sha))
	}
	if len(commits) > 0 {
		facts = append(facts, some(commits, 3))
	}
	return strings.Join(facts, " · ")
}

func sectionCounts(section view.Section) string {
	return fmt.Sprintf("+%d −%d", section.Added, section.Removed)
}

// askedAndWhy prints a request with up to so many of its reasons.
func (p *Printer) askedAndWhy(cause resolver.Cause, quotes int) {
	if cause.Text != "" {
		p.request("asked", cause.Text, cause.Question)
	}
	p.why(cause.Why, quotes, cause.RootID)
}

func (p *Printer) fileHunks(file view.FileHunks) {
	p.verbatim(p.paint(bold, fileTitle(file.DiffFile)))
	for _, hunk := range file.Hunks {
		p.verbatim(p.paint(cyan, resolver.HunkHeader(hunk)) + p.paint(faint, originsOf(hunk)))
		for _, line := range hunk {
			// A tab and the spaces at a line's end are part of the change.
			text := Inert(line.Side.Sign() + line.Text)
			if line.Side != resolver.Context {
				text = p.paint(diffStyle(text), text)
			}
			fmt.Fprintln(p.out, text)
		}
	}
}

func fileTitle(file resolver.DiffFile) string {
	title := Line(file.File)
	if file.From != "" {
		title = Line(file.From) + " → " + title
	}
	if file.Binary {
		title += " (binary)"
	}
	return title
}

// originsOf says who had written the lines that a hunk removes, if that was asked.
func originsOf(hunk []resolver.DiffLine) string {
	var origins []string
	for _, line := range hunk {
		if line.Origin == nil {
			continue
		}

		edit := editOf(resolver.BlamedLine{SessionID: line.Origin.SessionID, Seq: line.Origin.Seq})
		if origin := short(line.Origin.SHA) + " (" + cmp.Or(edit, notTraced) + ")"; !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}

	if len(origins) == 0 {
		return ""
	}
	return " removes lines of " + strings.Join(origins, ", ")
}
