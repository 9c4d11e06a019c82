package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"provenance/internal/diagnose/triage"
	"provenance/resolver"
)

// blameWords bounds the answer to why a line is there.
const blameWords = 250

// Blame prints a line, its commit, the edit behind it and the reason, with as much detail as fits the bound.
func (p *Printer) Blame(answer triage.Attribution) {
	const shortest = 6

	defer func() { p.brevity = 0 }()
	for ; p.brevity < shortest; p.brevity++ {
		var draft strings.Builder
		trial := *p
		trial.out = bufio.NewWriter(&draft)
		trial.blame(answer)
		if trial.Flush() == nil && len(strings.Fields(draft.String())) <= blameWords {
			break
		}
	}
	p.blame(answer)
}

// fitted returns the part of a width or a count that a report may use at the printer's brevity.
func (p *Printer) fitted(most int) int { return most * 3 / (3 + p.brevity) }

func (p *Printer) blame(answer triage.Attribution) {
	p.row(p.paint(bold, Line(answer.Where())) + "  " + clip(answer.Text, p.fitted(200)))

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

// Lines prints where some neighbouring lines come from, without their text.
func (p *Printer) Lines(first, last int, origin resolver.BlamedLine) {
	p.row(fmt.Sprintf("%d-%d  %s  %s", first, last, cmp.Or(short(origin.SHA), "uncommitted"), cmp.Or(editOf(origin), notTraced)))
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
	if len(blame.Requests) == 0 {
		p.table(rows, 3)
		p.println("")
		p.command("why", fmt.Sprintf("provenance blame %s:%d", Line(name), writers[0].Line))
	}

	for i, cause := range blame.Requests {
		if i > 0 {
			p.println("")
		}
		p.row(p.paint(yellow, causeTitle(cause)) + "  " + p.paint(faint, plural(cause.Lines, "line")))
		p.askedAndWhy(cause, 2)
	}
}
