package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/ui/view"
	"provenance/resolver"
	"provenance/sessionstore"
)

// maxChildRows keeps the answer on one screen. The child that committed is always among them.
const maxChildRows = 12

// fullSessions is how many of a commit's sessions are told in full.
const fullSessions = 2

// Show prints a commit with its sessions, the answer first.
func (p *Printer) Show(commit resolver.Commit) {
	heading := p.commitTitle(commit.SHA, commit.Subject)
	if len(commit.Sessions) == 0 {
		p.untraced(heading, commit)
		return
	}

	p.row(heading)
	p.testRisks(commit)
	p.checks(checkList{Notes: jointNotes(commit.Sessions)})

	for i, link := range commit.Sessions {
		if i > 0 {
			p.println("")
		}
		if i < fullSessions {
			p.link(commit, link)
		} else {
			p.briefLink(commit, link)
		}
	}
}

// untraced leaves out why a search failed: that is an error, and no part of the report.
func (p *Printer) untraced(heading string, commit resolver.Commit) {
	p.row(heading + "  " + p.paint(faint, authorship(commit)))
	p.testRisks(commit)
	if !commit.SearchFailed {
		p.field("why", Line(commit.Reason))
		p.field("hint", Line(commit.Hint))
	}
}

func (p *Printer) testRisks(commit resolver.Commit) {
	for _, risk := range view.TestRisks(commit) {
		words := wordsOf(risk)
		p.field("tests", p.mark(words.Mark)+" "+words.Phrase+": "+words.Quote)
	}
}

func (p *Printer) absence(link resolver.Link) {
	p.field("missing", p.paint(red, Line(link.Reason)))
	p.field("hint", Line(link.Hint))
}

func (p *Printer) briefLink(commit resolver.Commit, link resolver.Link) {
	p.field("session", Line(view.RootID(link))+"  "+p.paint(faint, linkFacts(link)))
	if link.Status == resolver.Missing {
		p.absence(link)
		return
	}

	p.row(p.label("title") + clip(titleOf(link.Root), 120))
	if link.Lines > 0 {
		p.field("wrote", linesText(link, commit.Added))
	}
}

// makers names the call that made a commit, or the calls that made the commits behind a squash.
func (p *Printer) makers(link resolver.Link) {
	const most = 6

	switch {
	case len(link.Squashed) > 0:
		squashed, more := firstOf(link.Squashed, most)
		label := "made by"
		for _, behind := range squashed {
			maker := p.paint(bold, stepText(behind.MadeBy.Step, link.Root.ID))
			p.row(p.label(label) + maker + ":  " + short(behind.SHA) + " " + clip(behind.Subject, 100))
			label = ""
		}
		if more > 0 {
			p.field("", p.paint(faint, "and "+plural(more, "more commit")+", which --json lists"))
		}
	case link.MadeBy != nil:
		maker := p.paint(bold, stepText(link.MadeBy.Step, link.Root.ID))
		p.field("made by", maker+":  "+commandGist(link.MadeBy.Command, 200))
	case link.Basis != resolver.Edits:
		p.field("made by", p.paint(faint, "no single call in the transcripts shows this commit being made"))
	}
}

// requests prints the main ones, each with up to so many of its reasons.
func (p *Printer) requests(link resolver.Link, reasons int) {
	requests, others := view.MainRequests(link)
	label := "asked"
	told := map[string]bool{}
	for _, request := range requests {
		p.request(label, request.Text, request.Question)

		// One reply can sum up the work of several requests.
		quotes := slices.DeleteFunc(slices.Clone(request.Why), func(quote resolver.Quote) bool { return told[quote.Text] })
		quotes, _ = firstOf(quotes, reasons)
		for _, quote := range quotes {
			told[quote.Text] = true
		}
		p.why(quotes, reasons, link.Root.ID)
		label = "then"
	}
	p.smallerRequests(others)
}

func (p *Printer) smallerRequests(count int) {
	if count > 0 {
		p.field("", p.paint(faint, "and "+plural(count, "smaller request")))
	}
}

func (p *Printer) request(label, text, question string) {
	p.field(label, requestGist(text, p.fitted(300)))
	if question != "" {
		p.field("", p.paint(faint, "  in answer to: "+ending(question, p.fitted(240))))
	}
}

// link tells one of a commit's sessions in full.
func (p *Printer) link(commit resolver.Commit, link resolver.Link) {
	p.field("session", Line(view.RootID(link)))
	p.field("", p.paint(faint, linkFacts(link)))
	if link.Status == resolver.Missing {
		p.absence(link)
		return
	}

	p.println("")
	p.requests(link, 1)
	if link.Lines > 0 {
		p.field("wrote", linesText(link, commit.Added))
	}
	p.makers(link)
	if link.Task != nil {
		p.field("its task", proseGist(link.Task.Text, 300))
	}
	p.checks(checkListOf(link, commit.Sessions))

	p.println("")
	p.tree(link)

	// A commit stands for one of its sessions only.
	target := short(commit.SHA)
	if len(commit.Sessions) > 1 {
		target = Line(link.Stretch.SessionID)
	}

	p.println("")
	p.command("read it", "provenance transcript "+target)
	if !p.IsForModel {
		p.command("resume", "provenance resume "+target)
	}
}

func (p *Printer) checks(link checkList) {
	label := "checks"
	for _, check := range link.Checks {
		mark, outcome := checkOutcome(check)
		where := stepText(check.Step, link.Root.ID) + staleness(check)
		p.field(label, p.mark(mark)+" "+checkLabel(check, 100)+"   "+outcome+" in "+where)
		if check.Summary != "" {
			p.field("", "  "+clip(check.Summary, 200))
		}
		label = ""
	}

	for _, note := range link.Notes {
		p.field(label, p.mark(note.Mark)+" "+note.text(Line))
		label = ""
	}
}

// tree prints the root, and a row for each of its direct subagents.
func (p *Printer) tree(link resolver.Link) {
	p.field("title", p.paint(bold, clip(titleOf(link.Root), 160)))
	if link.Root.Transcript != "" {
		p.field("file", p.path(link.Root.Transcript))
	}
	if files := link.Files[link.Root.ID]; len(files) > 0 {
		p.field("changed", some(files, 3))
	}

	var committed resolver.Call
	if link.MadeBy != nil {
		committed = *link.MadeBy
	}
	var rows [][]string
	for i, child := range link.Children {
		if i < maxChildRows || child.ID == committed.ChildID {
			rows = append(rows, p.childRow(link, child, committed))
		}
	}

	hidden := len(link.Children) - len(rows)
	if hidden == 0 && len(rows) > 0 {
		last := rows[len(rows)-1]
		last[0] = strings.Replace(last[0], "├", "└", 1)
	}
	p.table(rows, 1)
	if hidden > 0 {
		p.println(fmt.Sprintf("└─ %d more: provenance sessions --parent %s", hidden, Line(link.Root.ID)))
	}
}

func (p *Printer) childRow(link resolver.Link, child sessionstore.Session, committed resolver.Call) []string {
	name := clip(cmp.Or(child.Name, child.ID), 36)
	switch child.ID {
	case committed.SessionID:
		name += p.paint(green, " ◀ committed")
	case committed.ChildID: // a subagent further down made the call
		name += p.paint(green, " ◀ "+clip(cmp.Or(committed.Name, "a subagent"), 24)+" committed")
	}

	notes := some(link.Files[child.ID], 2)
	if count := link.Subagents[child.ID]; count > 0 {
		notes = strings.TrimSpace(notes + "  " + p.paint(faint, plural(count, "subagent")))
	}
	return []string{"├─ " + name, clip(titleBesideName(child), 60), notes}
}
