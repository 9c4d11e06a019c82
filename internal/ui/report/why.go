package report

import (
	"cmp"
	"fmt"
	"slices"

	"provenance/internal/session/activity"
	"provenance/resolver"
)

// quoteSource says where a quote stands. It names the session unless that is the one being told of.
func quoteSource(quote resolver.Quote, sessionID string) string {
	words := map[activity.Source]string{
		activity.Failure: "failure", activity.Reviewed: "it had read", activity.Planned: "plan",
	}
	source := fmt.Sprintf("%s, step %d", cmp.Or(words[quote.Source], string(quote.Kind)), quote.Seq)
	if quote.SessionID != sessionID {
		source += " of " + shortID(quote.SessionID)
	}
	return source
}

// why prints up to so many of the best quotes, in the order in which a reader would meet them.
func (p *Printer) why(quotes []resolver.Quote, most int, sessionID string) {
	quotes = slices.Clone(quotes[:min(len(quotes), most)])
	if !slices.ContainsFunc(quotes, func(quote resolver.Quote) bool { return quote.SessionID != quotes[0].SessionID }) {
		slices.SortStableFunc(quotes, func(a, b resolver.Quote) int { return cmp.Compare(a.Seq, b.Seq) })
	}

	label := "why"
	for _, quote := range quotes {
		p.field(label, "“"+Line(quote.Text)+"”  "+p.paint(faint, "("+quoteSource(quote, sessionID)+")"))
		label = ""
	}
}

func (m *markdown) why(quotes []resolver.Quote, sessionID string) {
	for _, quote := range quotes {
		m.block(costAnswer, "**Why** ("+prose(quoteSource(quote, sessionID))+"): "+code(quote.Text, 600))
	}
}
