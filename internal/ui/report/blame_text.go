package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"provenance/internal/diagnose/triage"
	"provenance/resolver"
)

// Blame prints a line, its commit, and the edit behind it.
func (p *Printer) Blame(answer triage.Attribution) {
	p.row(p.paint(bold, Line(answer.Where())) + "  " + clip(answer.Text, 200))

	p.println("")
	p.row(p.commitTitle(answer.SHA, answer.Subject))
	p.origin(triage.Suspect{
		SHA: answer.SHA, Author: answer.Author, Place: answer.Place, Origin: answer.Origin, Links: answer.Links,
	})
}

// BlameFile prints each line beside its commit, session and step, and then what each session was about.
// name is the file as the user gave it.
func (p *Printer) BlameFile(blame resolver.Blame, name string) {
	if len(blame.Lines) == 0 {
		return
	}

	numberWidth := len(strconv.Itoa(blame.Lines[len(blame.Lines)-1].Line))
	editWidth := len(notTraced)
	for _, line := range blame.Lines {
		editWidth = max(editWidth, len(editOf(line)))
	}

	for _, line := range blame.Lines {
		edit := p.paint(cyan, editOf(line))
		if line.SessionID == "" {
			edit = p.paint(faint, notTraced)
		}
		commit := p.paint(yellow, cmp.Or(short(line.SHA), "0000000"))
		text := Inert(strings.ReplaceAll(line.Text, "\t", "    "))
		p.row(fmt.Sprintf("%s %s %*d) %s", commit, pad(edit, editWidth), numberWidth, line.Line, text))
	}
	p.blameLegend(blame, name)
}

func editOf(line resolver.BlamedLine) string {
	if line.SessionID == "" {
		return ""
	}
	return fmt.Sprintf("%s step %d", shortID(line.SessionID), line.Seq)
}

func (p *Printer) blameLegend(blame resolver.Blame, name string) {
	roots := map[string]resolver.Tree{}
	for _, commit := range blame.Commits {
		for _, link := range commit.Sessions {
			roots[link.Root.ID] = link.Tree
		}
	}

	// A session is represented by the first line that it wrote.
	var writers []resolver.BlamedLine
	counts := map[string]int{}
	for _, line := range blame.Lines {
		if line.SessionID != "" && counts[line.SessionID] == 0 {
			writers = append(writers, line)
		}
		counts[line.SessionID]++
	}
	if len(writers) == 0 {
		return
	}
	slices.SortStableFunc(writers, func(a, b resolver.BlamedLine) int {
		return counts[b.SessionID] - counts[a.SessionID]
	})

	var rows [][]string
	for _, writer := range writers {
		root := roots[writer.RootID].Root
		title := clip(titleOf(root), 100)
		if writer.SessionID != writer.RootID {
			title = p.paint(faint, "a subagent of "+shortID(root.ID)+": ") + title
		}
		lines := plural(counts[writer.SessionID], "line")
		rows = append(rows, []string{p.paint(cyan, shortID(writer.SessionID)), Line(root.Agent), lines, title})
	}

	p.println("")
	p.table(rows, 3)
	p.println("")
	p.command("why", fmt.Sprintf("provenance blame %s:%d", Line(name), writers[0].Line))
}
