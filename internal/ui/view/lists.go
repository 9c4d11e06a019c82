package view

import (
	"provenance/internal/session/search"
	"provenance/resolver"
	"provenance/sessionstore"
)

// List is a page of a list that is newest first, grouped by day.
type List[Item any] struct {
	Days   []Day[Item]
	Paging Paging
	// AllDays counts the days of the whole list.
	AllDays int
}

// Day is the items of a page that fall on one day.
type Day[Item any] struct {
	// Time is that of the first.
	Time  int64
	Items []Item
	// Total also counts the day's items on other pages.
	Total int
}

// ListOf returns a page of some entries, which are newest first. load is given only those of the page,
// and returns an item for each.
func ListOf[Entry, Item any](
	entries []Entry, timeOf func(Entry) int64, number int, load func([]Entry) ([]Item, error),
) (list List[Item], err error) {
	const perPage = 50

	totals := map[string]int{}
	for _, entry := range entries {
		totals[dayOf(timeOf(entry))]++
	}
	list.AllDays = len(totals)

	if entries, list.Paging = pageOf(entries, number, perPage); len(entries) == 0 {
		return list, nil
	}
	items, err := load(entries)
	if err != nil {
		return list, err
	}

	for i, item := range items {
		when := timeOf(entries[i])
		if i == 0 || dayOf(when) != dayOf(timeOf(entries[i-1])) {
			list.Days = append(list.Days, Day[Item]{Time: when, Total: totals[dayOf(when)]})
		}
		day := &list.Days[len(list.Days)-1]
		day.Items = append(day.Items, item)
	}
	return list, nil
}

// Choices are what the filters of a page offer.
type Choices struct{ Agents, Authors []string }

// SessionList is a page of root sessions, by the day of their last step.
type SessionList struct {
	List[ListedSession]
	Choices
}

// ListedSession is a session with the number of its direct subagents.
type ListedSession struct {
	sessionstore.Session
	Subagents int
}

// History is a page of commits, by the day on which they were written.
type History struct {
	List[resolver.Commit]
	Choices
}

// SearchPage is the answer to a search, or without a Text, only its form.
type SearchPage struct {
	Text     string
	Sessions []search.Session
	// More is the limit that would show more sessions, and zero if there are none.
	More     int
	Warnings []string
	Choices
}

// Failure is a request that could not be answered.
type Failure struct{ Message, Hint string }
