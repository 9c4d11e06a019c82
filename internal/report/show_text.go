package report

import (
	"cmp"
	"fmt"
	"strings"

	"provenance/internal/prompt"
	"provenance/resolver"
)

// maxChildRows keeps the answer on one screen. The child that committed is always among them.
const maxChildRows = 12

// Show prints each commit with its sessions, the answer first.
func (p *Printer) Show(report resolver.Report) {
	if len(report.Commits) == 0 {
		p.println("The range has no commits.")
	}
	for i, commit := range report.Commits {
		if i > 0 && len(commit.Sessions)+len(report.Commits[i-1].Sessions) > 0 {
			p.println("")
		}
		heading := p.paint(yellow, short(commit.SHA)) + "  " + p.paint(bold, clip(commit.Subject, 200))
		if len(commit.Sessions) == 0 {
			p.untraced(heading, commit, len(report.Commits) == 1)
			continue
		}
		p.row(heading)
		for j, link := range commit.Sessions {
			if j > 0 {
				p.println("")
			}
			p.link(commit, link)
		}
	}
}

// untraced explains itself only for a lone commit. Why a search failed is an error, and no part of the report.
func (p *Printer) untraced(heading string, commit resolver.Commit, isAlone bool) {
	p.row(heading + "  " + p.paint(faint, notTraced+" · "+clip(commit.Author, 60)))
	if isAlone && !commit.SearchFailed {
		p.field("why", Line(commit.Reason))
		p.field("hint", Line(commit.Hint))
	}
}

func (p *Printer) requests(link resolver.Link) {
	requests, others := mainRequests(link)
	label := "asked"
	for _, request := range requests {
		p.request(label, request.Text, request.Question)
		label = "then"
	}
	if others > 0 {
		p.field("", p.paint(faint, "and "+plural(others, "smaller request")))
	}
}

func (p *Printer) request(label, text, question string) {
	p.field(label, clip(prompt.Headline(text), 300))
	if question != "" {
		p.field("", p.paint(faint, "  in answer to: "+ending(question, 240)))
	}
}

func (p *Printer) link(commit resolver.Commit, link resolver.Link) {
	p.println(pad(p.paint(faint, "session"), labelWidth) + Line(cmp.Or(link.Root.ID, link.ID)))
	p.field("", p.paint(faint, linkFacts(link)))
	if link.Status == resolver.Missing {
		p.field("missing", p.paint(red, Line(link.Reason)))
		p.field("hint", Line(link.Hint))
		return
	}
	p.println("")
	p.requests(link)
	if link.Lines > 0 {
		p.field("wrote", linesText(link, commit.Added))
	}
	if link.MadeBy != nil {
		p.field("made by", p.paint(bold, stepText(link.MadeBy.Step, link))+":  "+commandGist(link.MadeBy.Command, 200))
	} else if link.Basis != resolver.Edits {
		p.field("made by", p.paint(faint, "no single call in the transcripts shows this commit being made"))
	}
	if link.Task != nil {
		p.field("its task", clip(link.Task.Text, 300))
	}
	p.checks(link)
	p.println("")
	p.tree(link)
	p.println("")
	// A commit stands for one of its sessions only.
	target := short(commit.SHA)
	if len(commit.Sessions) > 1 {
		target = Line(link.Stretch.SessionID)
	}
	p.command("read it", "provenance transcript "+target)
	if !link.Snapshot {
		p.command("go on", "provenance resume "+target)
	}
}

func (p *Printer) checks(link resolver.Link) {
	if len(link.Checks) == 0 {
		p.field("checks", p.paint(yellow, "!")+" no test or build command ran before the commit")
		return
	}
	label := "checks"
	for _, check := range link.Checks {
		mark, outcome := checkOutcome(check)
		p.field(label, p.paint(map[string]style{"✓": green, "✗": red, "?": yellow}[mark], mark)+" "+commandGist(check.Command, 100)+"   "+outcome+" in "+stepText(check.Step, link))
		if check.Summary != "" {
			p.field("", "  "+clip(check.Summary, 200))
		}
		label = ""
	}
	if len(link.Unchecked) > 0 {
		p.field("", p.paint(yellow, "!")+" edited after that, with nothing run again: "+some(link.Unchecked, 3))
	}
}

func (p *Printer) tree(link resolver.Link) {
	p.field("title", p.paint(bold, clip(cmp.Or(link.Root.Title, "(untitled)"), 160)))
	if link.Root.Transcript != "" {
		p.println(pad(p.paint(faint, "file"), labelWidth) + p.path(link.Root.Transcript))
	}
	if files := link.Files[link.Root.ID]; len(files) > 0 {
		p.field("changed", some(files, 6))
	}
	var committed resolver.Call
	if link.MadeBy != nil {
		committed = *link.MadeBy
	}
	var rows [][]string
	for i, child := range link.Children {
		if i >= maxChildRows && child.ID != committed.ChildID {
			continue
		}
		name := clip(cmp.Or(child.Name, child.ID), 36)
		switch child.ID {
		case committed.SessionID:
			name += p.paint(green, " ◀ committed")
		case committed.ChildID:
			name += p.paint(green, " ◀ "+clip(cmp.Or(committed.Name, "a subagent"), 24)+" committed")
		}
		notes := some(link.Files[child.ID], 2)
		if count := link.Subagents[child.ID]; count > 0 {
			notes = strings.TrimSpace(notes + "  " + p.paint(faint, plural(count, "subagent")))
		}
		rows = append(rows, []string{"├─ " + name, clip(titleBesideName(child), 60), notes})
	}
	hidden := len(link.Children) - len(rows)
	if hidden == 0 && len(rows) > 0 {
		rows[len(rows)-1][0] = strings.Replace(rows[len(rows)-1][0], "├", "└", 1)
	}
	p.table(rows, 1)
	if hidden > 0 {
		p.println(fmt.Sprintf("└─ %d more: provenance sessions --parent %s", hidden, Line(link.Root.ID)))
	}
}
