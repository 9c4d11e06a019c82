package report

import (
	"cmp"
	"fmt"
	"time"

	"provenance/internal/search"
	"provenance/internal/view"
)

// Search prints the hits of each tree, with the way to its newest one and to its commits.
func (p *Printer) Search(groups []view.HitGroup, hasMore bool) {
	for i, group := range groups {
		if i > 0 {
			p.println("")
		}
		newest := group.Hits[0]
		facts := Line(group.Agent) + " · " + time.UnixMilli(newest.Time).Format(time.DateOnly)
		p.row(p.paint(bold, clip(cmp.Or(group.Title, "(untitled)"), 90)) + "  " + p.paint(faint, facts))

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
	// Without colour between them, pieces that are harmless apart could form a runner's command.
	excerpt := Inert(hit.Snippet)
	if p.Color {
		excerpt = Inert(hit.Excerpt.Before) + p.paint(green, Inert(hit.Excerpt.Match)) + Inert(hit.Excerpt.After)
	}

	step := pad(p.paint(yellow, fmt.Sprint("step ", hit.Seq)), labelWidth-1)
	p.row(step + " " + p.paint(faint, hitPlace(hit)+":") + " " + excerpt)
}

// hitPlace says where a hit stands: "prompt", or "edit of tax/round.go in Tax (5fbf5ff0)".
func hitPlace(hit search.Hit) string {
	place := string(hit.In)
	if hit.File != "" {
		place += " of " + ending(hit.File, 40)
	}
	if hit.SessionID != hit.RootID {
		place += fmt.Sprintf(" in %s (%s)", clip(cmp.Or(hit.Name, "a subagent"), 30), shortID(hit.SessionID))
	}
	return place
}
