package report

import (
	"fmt"
	"strconv"
	"strings"

	"provenance/internal/history/stats"
)

// Stats prints a row a group, and their total.
func (p *Printer) Stats(figures stats.Report) {
	if figures.Commits == 0 {
		p.println("No commits found.")
		return
	}

	groupedBy := strings.ToUpper(string(figures.By))
	rows := [][]string{{groupedBy, "COMMITS", "ADDED", "TRACED", "SHARE", "TOKENS", "COST"}}
	for _, group := range figures.Groups {
		rows = append(rows, figuresRow(clip(group.Name, 60), group.Totals))
	}
	rows = append(rows, figuresRow("total", figures.Totals))
	alignRight(rows)

	for column := range rows[0] {
		rows[0][column] = p.paint(faint, rows[0][column])
		rows[len(rows)-1][column] = p.paint(bold, rows[len(rows)-1][column])
	}
	p.table(rows, 0)

	p.println("")
	p.println(p.paint(faint, "A traced line has a known edit of an agent. Who wrote the others is not known."))
	if figures.Incomplete > 0 {
		p.println(p.paint(yellow, "!") + " The sessions of " + plural(figures.Incomplete, "commit") +
			" could not be read; 'provenance log' marks them.")
	}
}

func figuresRow(name string, t stats.Totals) []string {
	share := "-"
	if t.Added > 0 {
		share = percent(float64(t.Traced) / float64(t.Added))
	}

	cost := "-"
	if t.Usage.Cost > 0 {
		cost = fmt.Sprintf("$%.2f", t.Usage.Cost)
	}

	tokens := roughly(stats.Tokens(t.Usage))
	return []string{name, strconv.Itoa(t.Commits), strconv.Itoa(t.Added), strconv.Itoa(t.Traced), share, tokens, cost}
}

// alignRight pads every column but the first on its left.
func alignRight(rows [][]string) {
	for column := 1; column < len(rows[0]); column++ {
		width := 0
		for _, row := range rows {
			width = max(width, len(row[column]))
		}
		for _, row := range rows {
			row[column] = fmt.Sprintf("%*s", width, row[column])
		}
	}
}
