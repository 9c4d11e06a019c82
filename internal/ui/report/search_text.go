package report

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/charmbracelet/x/ansi"

	"provenance/internal/session/search"
)

// Search prints the best steps of each session, with the way to its transcript and to its commits.
func (p *Printer) Search(sessions []search.Session) {
	for i, session := range sessions {
		if i > 0 {
			p.println("")
		}
		facts := "  " + Line(session.Agent) + " · " + time.UnixMilli(session.Time).Format(time.DateOnly)
		if session.Shared {
			facts += " · shared"
		}
		title := clip(cmp.Or(session.Title, "(untitled)"), p.room(facts, 90))
		p.row(p.paint(bold, title) + p.paint(faint, facts))

		for _, hit := range session.Hits {
			p.hit(hit)
		}

		place := Line(session.RootID)
		if len(session.Hits) > 0 {
			place = fmt.Sprintf("%s --from %d", Line(session.Hits[0].SessionID), session.Hits[0].Seq)
		}
		p.command("read it", "provenance transcript "+place)
		p.command("commits", "provenance log --session "+Line(session.RootID))
	}
}

func (p *Printer) hit(hit search.Hit) {
	pathWidth := p.room("", 160) / 4
	step := pad(p.paint(yellow, fmt.Sprint("step ", hit.Seq)), labelWidth-1)
	start := step + " " + p.paint(faint, hitPlace(hit, pathWidth)+":") + " "

	// What comes before the match gives way, so that the terminal's edge does not cut the match off.
	before := Inert(hit.Excerpt.Before)
	match := Inert(hit.Excerpt.Match)
	room := p.room(start+match, math.MaxInt) / 2
	if excess := ansi.StringWidth(before) - room; excess > 0 {
		before = ansi.TruncateLeft(before, excess+1, "…")
	}

	// Without colour between them, pieces that are harmless apart could form a runner's command.
	excerpt := Inert(before + hit.Excerpt.Match + hit.Excerpt.After)
	if p.Color {
		excerpt = before + p.paint(green, match) + Inert(hit.Excerpt.After)
	}
	p.row(start + excerpt)
}

// hitPlace says where a hit stands: "prompt", or "edit of tax/round.go in Tax (5fbf5ff0)".
func hitPlace(hit search.Hit, pathWidth int) string {
	place := string(hit.In)
	if hit.File != "" {
		place += " of " + ending(hit.File, pathWidth)
	}
	if hit.SessionID != hit.RootID {
		place += fmt.Sprintf(" in %s (%s)", clip(cmp.Or(hit.Name, "a subagent"), 30), shortID(hit.SessionID))
	}
	return place
}
