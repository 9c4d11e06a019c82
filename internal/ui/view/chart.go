package view

import (
	"fmt"
	"time"

	"provenance/internal/history/stats"
)

// Statistics are the figures of some commits, grouped in every way.
type Statistics struct {
	Choices
	stats.Totals
	// Incomplete counts the commits whose sessions could not be read.
	Incomplete int
	// Weeks has every week from the first to the last, also those without a commit.
	Weeks  Chart
	Charts []Chart
}

// Chart has a bar for each group.
type Chart struct {
	By   stats.By
	Bars []Bar
	// Largest is the most lines of any bar.
	Largest int
}

// Bar is a group with the lengths of its two parts, in percent of the longest bar.
type Bar struct {
	stats.Group
	TracedLength, UntracedLength float64
	// IsDirectory is true if the group's name is that of a directory below the top.
	IsDirectory bool
}

// LastName is that of the last bar. The chart must have one.
func (c Chart) LastName() string { return c.Bars[len(c.Bars)-1].Name }

// StatisticsOf groups some figures in every way.
func StatisticsOf(figures stats.Figures) Statistics {
	weeks := figures.By(stats.Week)
	weeks.Groups = withQuietWeeks(weeks.Groups)

	all := Statistics{Totals: weeks.Totals, Incomplete: weeks.Incomplete, Weeks: chartOf(weeks)}
	for _, by := range []stats.By{stats.Agent, stats.Model, stats.Directory, stats.Author} {
		all.Charts = append(all.Charts, chartOf(figures.By(by)))
	}
	return all
}

func chartOf(figures stats.Report) Chart {
	chart := Chart{By: figures.By}
	for _, group := range figures.Groups {
		chart.Largest = max(chart.Largest, group.Added)
	}

	length := func(lines int) float64 { return float64(10_000*lines/max(chart.Largest, 1)) / 100 }
	for _, group := range figures.Groups {
		chart.Bars = append(chart.Bars, Bar{
			Group:          group,
			TracedLength:   length(group.Traced),
			UntracedLength: length(group.Added - group.Traced),
			IsDirectory:    figures.By == stats.Directory && group.Name != ".",
		})
	}
	return chart
}

// withQuietWeeks fills the gaps between weeks, so that the chart's axis is one of time.
// A gap of over a year, as after a commit with a wrong date, is cut to that.
func withQuietWeeks(weeks []stats.Group) []stats.Group {
	const longestGap = 52

	var all []stats.Group
	for i, week := range weeks {
		all = append(all, week)
		if i == len(weeks)-1 {
			break
		}

		for range longestGap {
			next := weekAfter(all[len(all)-1].Name)
			if next == "" || next >= weeks[i+1].Name {
				break
			}
			all = append(all, stats.Group{Name: next})
		}
	}
	return all
}

// weekAfter takes and returns a name such as 2026-W09. It returns "" for any other text.
func weekAfter(name string) string {
	var year, week int
	if _, err := fmt.Sscanf(name, "%d-W%d", &year, &week); err != nil {
		return ""
	}

	// The fourth of January is always in the first week.
	year, week = time.Date(year, time.January, 4+7*week, 0, 0, 0, 0, time.UTC).ISOWeek()
	return fmt.Sprintf("%d-W%02d", year, week)
}
