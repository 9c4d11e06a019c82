package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"provenance/internal/view"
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
	p.field("started", time.UnixMilli(session.Time.Created).Format("2006-01-02 15:04 MST")+" in "+p.path(session.Location.Directory))
}

// NoSteps says that a filter left nothing of a session.
func (p *Printer) NoSteps() {
	p.println("")
	p.println("No step fits.")
}

// Event prints one event. Unless whole is set, a long output or edit loses its middle.
// It returns the error of any write so far.
func (p *Printer) Event(event transcript.Event, whole bool) error {
	heading, tint := string(event.Kind), faint
	switch event.Kind {
	case transcript.Prompt:
		tint = cyan
	case transcript.Tool:
		heading, tint = clip(cmp.Or(event.Tool, "tool"), 60), bold
	}
	p.println("")
	p.println(fmt.Sprintf("%s  %s  %s  %s", p.paint(yellow, fmt.Sprintf("step %d", event.Seq)),
		p.paint(faint, time.UnixMilli(event.Time).Format(time.TimeOnly)), p.paint(tint, heading), p.outcome(event)))
	p.prose(event.Text)
	p.block("$ ", bold, event.Command, true)
	p.block("", faint, event.Input, whole)
	for _, path := range event.Reads {
		p.println("  " + p.path(path))
	}
	for _, edit := range event.Edits {
		p.println("  " + p.paint(bold, p.path(edit.Path)))
		p.diff(edit, whole)
	}
	// After an edit that worked, the output only says so.
	if len(event.Edits) == 0 || event.Failed || event.Command != "" {
		p.block("│ ", faint, event.Output, whole)
	}
	_, err := p.out.Write(nil)
	return err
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
	text = strings.TrimSpace(Inert(text))
	if p.Width > 0 {
		text = ansi.Wrap(text, max(p.Width-2, 10), "")
	}
	for line := range strings.Lines(text) {
		p.println("  " + defuse(strings.TrimSuffix(line, "\n")))
	}
}

func (p *Printer) block(prefix string, s style, text string, whole bool) {
	if text = strings.Trim(text, "\r\n"); text == "" {
		return
	}
	for _, line := range p.excerpt(strings.Split(text, "\n"), whole) {
		p.println("  " + p.paint(s, strings.TrimRight(prefix+line, " ")))
		if prefix == "$ " {
			prefix = "  "
		}
	}
}

func (p *Printer) diff(edit transcript.Edit, whole bool) {
	for _, line := range p.excerpt(diffLines(edit), whole) {
		tint := map[byte]style{'+': green, '-': red}[line[0]]
		p.println("  " + p.paint(cmp.Or(tint, faint), line))
	}
}

// excerpt makes lines inert. Unless whole is set, it keeps of many only the head, the tail and what was sought.
func (p *Printer) excerpt(lines []string, whole bool) []string {
	const head, tail, longestLine = 12, 24, 2000
	keepsAll := whole || len(lines) <= head+tail+1

	var kept []string
	leftOut := 0
	for i, line := range lines {
		isSought := p.Sought != "" && view.Holds(line, p.Sought)
		if isMiddle := i >= head && i < len(lines)-tail; isMiddle && !keepsAll && !isSought {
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
