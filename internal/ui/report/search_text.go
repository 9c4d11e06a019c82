package report

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/charmbracelet/x/ansi"

	"provenance/internal/session/search"
	"provenance/internal/ui/view"
)

// Search prints the hits of each tree, with the way to its newest one and to its commits.
func (p *Printer) Search(groups []view.HitGroup, hasMore bool) {
	for i, group := range groups {
		if i > 0 {
			p.println("")
		}
		newest := group.Hits[0]
		facts := "  " + Line(group.Agent) + " · " + time.UnixMilli(newest.Time).Format(time.DateOnly)
		title := clip(cmp.Or(group.Title, "(untitled)"), p.room(facts, 90))
		p.row(p.paint(bold, title) + p.paint(faint, facts))

		for _, hit := range group.Hits {
			p.hit(hit)
		}

		p.command("read it", fmt.Sprintf("provenance transcript %s --from %d", Line(newest.SessionID), newest.Seq))
		p.command("commits", "provenance log --session "+Line(group.RootID))
	}

	if hasMore {
		p.println("")
		p.println("There are older hits. A higher --limit shows them.")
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
