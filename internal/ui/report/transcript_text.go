package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"provenance/internal/ui/view"
	"provenance/sessionstore"
	"provenance/transcript"
)

// TranscriptHeading says whose events follow. continues says that another session's came before.
func (p *Printer) TranscriptHeading(session sessionstore.Session, continues bool) {
	if continues {
		p.println("")
	}

	p.field("title", p.paint(bold, clip(titleOf(session), 160)))
	p.field("session", Line(session.ID+" · "+session.Agent))
	if session.ParentID != "" {
		p.field("subagent", Line(session.Name+" of "+session.ParentID))
	}

	started := time.UnixMilli(session.Time.Created).Format("2006-01-02 15:04 MST")
	p.field("started", started+" in "+p.path(session.Location.Directory))
}

// NoSteps says that a filter left nothing of a session.
func (p *Printer) NoSteps() {
	p.println("")
	p.println("No step fits.")
}

// Event prints one event. Unless whole is set, a long output or edit loses its middle.
// It returns the error of any write so far.
func (p *Printer) Event(event transcript.Event, whole bool) error {
	p.println("")
	p.eventHeading(event)

	p.block("∴ ", event.Reasoning, whole)
	p.prose(event.Text)
	p.shellCommand(event.Command)
	p.block("", event.Input, whole)

	for _, path := range event.Reads {
		p.println("  " + p.path(path))
	}
	for _, edit := range event.Edits {
		p.println("  " + p.paint(bold, p.path(edit.Path)))
		p.diff(edit, whole)
	}
	for _, edit := range view.ShellEdits(event) {
		p.shellEdit(edit)
	}

	// After an edit that worked, the output only says so.
	if len(event.Edits) == 0 || event.Failed || event.Command != "" {
		p.block("│ ", event.Output, whole)
	}

	_, err := p.out.Write(nil) // the buffer keeps its first error
	return err
}

func (p *Printer) eventHeading(event transcript.Event) {
	kind := p.paint(faint, string(event.Kind))
	switch event.Kind {
	case transcript.Prompt:
		kind = p.paint(cyan, string(event.Kind))
	case transcript.Tool:
		kind = p.paint(bold, clip(cmp.Or(event.Tool, "tool"), 60))
	}

	step := p.paint(yellow, fmt.Sprintf("step %d", event.Seq))
	clock := p.paint(faint, time.UnixMilli(event.Time).Format(time.TimeOnly))
	p.println(strings.Join([]string{step, clock, kind, p.outcome(event)}, "  "))
}

func (p *Printer) outcome(event transcript.Event) string {
	var notes []string
	switch {
	case event.Unreadable():
		notes = append(notes, p.paint(red, "unreadable"))
	case event.ExitCode != 0:
		notes = append(notes, p.paint(red, fmt.Sprintf("✗ exit %d", event.ExitCode)))
	case event.Refused:
		notes = append(notes, p.paint(yellow, "refused"))
	case event.Failed:
		notes = append(notes, p.paint(red, "✗ failed"))
	case event.Running():
		notes = append(notes, p.paint(yellow, "no result"))
	}

	if event.Copied {
		notes = append(notes, p.paint(faint, "(copied from an earlier session)"))
	}
	return strings.Join(notes, "  ")
}

func (p *Printer) prose(text string) {
	for line := range strings.Lines(strings.TrimSpace(Inert(text))) {
		line = "  " + strings.TrimSuffix(line, "\n")
		indent := len(line) - len(strings.TrimLeft(line, " "))
		p.verbatim(p.wrap(line, min(indent, p.Width/2), "")...)
	}
}

// shellCommand prints a command whole, and as it was run: a break of ours would change its meaning.
func (p *Printer) shellCommand(command string) {
	prefix := "$ "
	for _, line := range linesOf(strings.Trim(command, "\r\n")) {
		p.verbatim("  " + p.paint(bold, strings.TrimRight(prefix+Inert(line), " ")))
		prefix = "  "
	}
}

// shellEdit names a file that the command above it changed.
func (p *Printer) shellEdit(edit transcript.Edit) {
	files := p.path(edit.Path)
	if edit.To != "" {
		files += " → " + p.path(edit.To)
	}
	p.println("  " + p.paint(faint, editVerb(edit)) + " " + p.paint(bold, files))
}

// block prints a tool's input or output, with a prefix on each line.
func (p *Printer) block(prefix, text string, whole bool) {
	for _, line := range p.excerpt(linesOf(strings.Trim(text, "\r\n")), whole) {
		p.verbatim("  " + p.paint(faint, strings.TrimRight(prefix+line, " ")))
	}
}

func (p *Printer) diff(edit transcript.Edit, whole bool) {
	for _, line := range p.excerpt(diffLines(edit), whole) {
		p.verbatim("  " + p.paint(diffStyle(line), line))
	}
}

// excerpt makes lines inert. Unless whole is set, it keeps of many only the head, the tail and what was sought.
func (p *Printer) excerpt(lines []string, whole bool) []string {
	const (
		head        = 12
		tail        = 24
		longestLine = 2000
	)
	keepsAll := whole || len(lines) <= head+tail+1

	var kept []string
	leftOut := 0
	for i, line := range lines {
		isSought := p.Sought != "" && view.Holds(line, p.Sought)
		isMiddle := i >= head && i < len(lines)-tail
		if isMiddle && !keepsAll && !isSought {
			leftOut++
			continue
		}

		if leftOut > 0 {
			kept = append(kept, "… "+plural(leftOut, "line")+" left out; --full shows them")
			leftOut = 0
		}
		if !whole && !isSought && len(line) > longestLine {
			line = line[:longestLine] + " … cut; --full shows it"
		}
		kept = append(kept, Inert(line))
	}
	return kept
}
