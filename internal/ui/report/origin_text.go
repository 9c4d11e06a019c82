package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/diagnose/triage"
	"provenance/internal/ui/view"
	"provenance/resolver"
)

// origin prints where a change came from: the sessions, the request, the edit and the checks after it.
// triage, blame and bisect all end with it.
func (p *Printer) origin(suspect triage.Suspect) {
	if len(suspect.Links) == 0 {
		p.field("author", clip(cmp.Or(suspect.Author, "not known"), 60)+p.paint(faint, " · "+notTraced))
	}
	for _, link := range suspect.Links {
		if p.brevity > 0 && suspect.SessionID != "" && link.Root.ID != suspect.Session.RootID {
			continue
		}
		p.field("session", Line(view.RootID(link))+p.paint(faint, "  "+Line(link.Agent)+" · "+basisText(link)))
		if link.Status == resolver.Missing {
			p.absence(link)
		}
	}

	link, hasTranscript := editingLink(suspect)
	if !hasTranscript {
		if suspect.File != "" && len(suspect.Reasons) > 0 {
			p.field("look at", Line(suspect.Where()))
		}
		return
	}

	// The prompt behind a subagent's edit is its task, which is not what a person asked.
	switch {
	case suspect.Request != "":
		p.field("asked", requestGist(suspect.Request, p.fitted(300)))
	case suspect.SessionID != link.Root.ID || suspect.Prompt == "":
		p.requests(link, 0)
	}

	if suspect.SessionID == "" {
		change := Line(cmp.Or(suspect.Where(), "the change"))
		p.field("edit", p.paint(faint, "no step of the transcripts shows "+change+" being written"))
	} else {
		p.editBy(suspect, link)
	}

	p.why(suspect.Why, max(3-p.brevity/2, 1), suspect.SessionID)
	p.checkAfterEdit(suspect.Check)
	p.readSteps(suspect, link)
}

// readSteps prints what opens the steps that have just been quoted.
func (p *Printer) readSteps(suspect triage.Suspect, link resolver.Link) {
	if suspect.SessionID == "" {
		p.command("read it", "provenance transcript "+Line(cmp.Or(short(suspect.SHA), link.Root.ID)))
		return
	}

	steps := []int64{suspect.Seq}
	if suspect.PromptSeq > 0 {
		steps = append(steps, suspect.PromptSeq)
	}
	for _, quote := range suspect.Why {
		if quote.SessionID == suspect.SessionID {
			steps = append(steps, quote.Seq)
		}
	}
	slices.Sort(steps)

	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(slices.Compact(steps)), "[]"), " ", ",")
	p.command("read it", "provenance transcript "+Line(suspect.SessionID)+" --steps "+list)
}

// editingLink returns the link to the tree that made a suspect's edit, or else the first that has a transcript.
func editingLink(suspect triage.Suspect) (chosen resolver.Link, found bool) {
	for _, link := range suspect.Links {
		if link.Status != resolver.Missing && (!found || link.Root.ID == suspect.Session.RootID) {
			chosen = link
			found = true
		}
	}
	return chosen, found
}

func (p *Printer) editBy(suspect triage.Suspect, link resolver.Link) {
	isByRoot := suspect.SessionID == link.Root.ID
	if suspect.Prompt != "" && isByRoot {
		p.request("asked", suspect.Prompt, suspect.Question)
	}

	step := resolver.Step{SessionID: suspect.SessionID, Name: suspect.Session.Name, Seq: suspect.Seq}
	p.field("edit", p.paint(bold, stepText(step, link.Root.ID))+":  "+Line(suspect.Where()))
	if suspect.Command != "" {
		p.field("", "$ "+commandGist(suspect.Command, 200))
	}

	isContext := func(line string) bool { return strings.HasPrefix(line, " ") }
	changed, _ := firstOf(slices.DeleteFunc(diffLines(suspect.Edit), isContext), max(p.fitted(maxEditRows), 4))
	for _, line := range changed {
		p.diffRow(line)
	}

	if suspect.Prompt != "" && !isByRoot {
		p.field("its task", proseGist(suspect.Prompt, p.fitted(300)))
	}
}

func (p *Printer) checkAfterEdit(check triage.Check) {
	if check.Outcome == "" {
		return
	}

	text := Line(check.Summary)
	if command := commandGist(check.Label, 100); command != "" {
		text += ":  " + command
	}

	marks := map[triage.Outcome]string{
		triage.Passed: "✓", triage.Unknown: "?", triage.Stale: "!", triage.Untested: "!", triage.NeverRan: "!",
	}
	p.field("checks", p.mark(cmp.Or(marks[check.Outcome], "✗"))+" "+text)
}
