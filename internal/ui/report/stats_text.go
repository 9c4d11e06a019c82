package report

import (
	"fmt"
	"slices"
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

	columns := slices.DeleteFunc(slices.Clone(statsColumns), func(column statsColumn) bool { return column.saysNothing(figures) })
	row := func(name string, cell func(statsColumn) string) []string {
		cells := []string{name}
		for _, column := range columns {
			cells = append(cells, cell(column))
		}
		return cells
	}

	rows := [][]string{row(strings.ToUpper(string(figures.By)), func(c statsColumn) string { return c.heading })}
	for _, group := range append(slices.Clone(figures.Groups), stats.Group{Name: "total", Totals: figures.Totals}) {
		rows = append(rows, row(clip(group.Name, 60), func(c statsColumn) string { return c.cell(group.Totals) }))
	}
	alignRight(rows)

	for column := range rows[0] {
		rows[0][column] = p.paint(faint, rows[0][column])
		rows[len(rows)-1][column] = p.paint(bold, rows[len(rows)-1][column])
	}
	p.table(rows, 0)

	p.println("")
	p.println(p.paint(faint, "A traced line has a known edit of an agent. Who wrote the others is not known."))
	if figures.Kept < figures.Traced {
		p.println(p.paint(faint, "KEPT is the share of the traced lines that the last commit still has."))
	}
	if stats.Tokens(figures.Usage) > 0 && figures.Usage.Cost == 0 {
		p.println(p.paint(faint, "Cost is not shown, because the agents of these sessions do not record it."))
	}
	if figures.Incomplete > 0 {
		p.println(p.paint(yellow, "!") + " The sessions or the changes of " + plural(figures.Incomplete, "commit") +
			" could not be read; 'provenance log' marks them.")
	}
}

type statsColumn struct {
	heading string
	cell    func(stats.Totals) string
}

var statsColumns = []statsColumn{
	{"COMMITS", func(t stats.Totals) string { return strconv.Itoa(t.Commits) }},
	{"ADDED", func(t stats.Totals) string { return strconv.Itoa(t.Added) }},
	{"TRACED", func(t stats.Totals) string { return strconv.Itoa(t.Traced) }},
	{"SHARE", func(t stats.Totals) string { return shareCell(t.Traced, t.Added) }},
	{"KEPT", func(t stats.Totals) string { return shareCell(t.Kept, t.Traced) }},
	{"TOKENS", func(t stats.Totals) string { return roughly(stats.Tokens(t.Usage) - t.Usage.CacheRead) }},
	{"CACHE READS", func(t stats.Totals) string { return roughly(t.Usage.CacheRead) }},
	{"COST", func(t stats.Totals) string {
		if t.Usage.Cost == 0 {
			return "-"
		}
		return fmt.Sprintf("$%.2f", t.Usage.Cost)
	}},
}

func shareCell(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return percent(float64(part) / float64(whole))
}

// saysNothing is true of a column whose groups are all empty or 100%. Lines that are not traced have a share of 0% by definition.
func (c statsColumn) saysNothing(figures stats.Report) bool {
	return !slices.ContainsFunc(figures.Groups, func(group stats.Group) bool {
		cell := c.cell(group.Totals)
		return cell != "-" && cell != "100%" && (group.Name != stats.NotTraced || cell != "0%")
	})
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
