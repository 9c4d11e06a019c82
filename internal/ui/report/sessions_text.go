package report

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"provenance/sessionstore"
)

// Sessions prints a page of the list. listings has an entry for each session.
func (p *Printer) Sessions(sessions []sessionstore.Session, listings []sessionstore.Listing) {
	rows := [][]string{{"ID", "UPDATED", "AGENT", "CHILDREN", "TITLE"}}
	for i, heading := range rows[0] {
		rows[0][i] = p.paint(faint, heading)
	}

	for i, session := range sessions {
		title := clip(titleOf(session), 100)
		if session.ParentID != "" {
			name := clip(cmp.Or(session.Name, "subagent"), 30)
			title = p.paint(faint, "↳ "+name+": ") + clip(titleBesideName(session), 100)
		}

		rows = append(rows, []string{
			p.paint(yellow, Line(listings[i].ShortID)),
			Age(session, p.now),
			Line(session.Agent),
			strconv.Itoa(listings[i].Children),
			title,
		})
	}
	p.table(rows, 4)
}

// Age says how long ago a session was updated.
func Age(session sessionstore.Session, now time.Time) string {
	return span(now.Sub(time.UnixMilli(session.Time.Updated))) + " ago"
}

// titleBesideName leaves out what only repeats the name, as in "Round tax (@general subagent)".
func titleBesideName(session sessionstore.Session) string {
	if rest, repeats := strings.CutPrefix(session.Title, session.Name+" ("); repeats {
		return "(" + rest
	}
	return session.Title
}
