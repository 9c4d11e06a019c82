package report

import (
	"cmp"
	"fmt"
	"strings"

	"provenance/internal/ui/view"
	"provenance/resolver"
)

// Log prints a line a commit.
func (p *Printer) Log(log resolver.Report) {
	if len(log.Commits) == 0 {
		p.println("No commits found.")
	}

	var rows [][]string
	for _, commit := range log.Commits {
		hash := p.paint(yellow, short(commit.SHA))
		rows = append(rows, []string{hash, clip(commit.Subject, 72), p.sessionsOf(commit)})
	}
	p.table(rows, 1)
}

func (p *Printer) sessionsOf(commit resolver.Commit) string {
	var parts []string
	for _, link := range commit.Sessions {
		name := Line(cmp.Or(link.Root.Agent, link.Agent)) + " " + p.paint(cyan, shortID(view.RootID(link)))
		parts = append(parts, name+" "+p.paint(faint, p.roleOf(link, commit)))
	}

	switch {
	case commit.SearchFailed:
		parts = append(parts, p.paint(red, "search failed"))
	case len(parts) == 0:
		parts = append(parts, p.paint(faint, notTraced))
	}
	return strings.Join(parts, ", ")
}

func (p *Printer) roleOf(link resolver.Link, commit resolver.Commit) string {
	// On a narrow terminal, the count of lines would leave the subject three words.
	const widthForCounts = 100
	hasRoom := p.Width == 0 || p.Width >= widthForCounts

	switch {
	case link.Status == resolver.Missing:
		return "(no transcript)"
	case link.Basis == resolver.Edits && hasRoom:
		return fmt.Sprintf("(edits, %d of %s)", link.Lines, plural(commit.Added, "line"))
	default:
		return "(" + string(link.Basis) + ")"
	}
}
