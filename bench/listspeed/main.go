// Command listspeed times sessionstore.List on the user's index. It prints, in milliseconds, the
// median time of a page of roots, of roots deep in the list, of children, and of two searches that
// find nothing and so read everything.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"time"

	"provenance/sessionstore"
)

func main() {
	store, err := sessionstore.Open(sessionstore.Options{Path: sessionstore.DefaultPath()})
	if err != nil {
		log.Fatal(err)
	}

	roots := sessionstore.Query{Parent: sessionstore.Roots()}
	newest := list(store, roots).Data[0].ID

	for _, query := range []sessionstore.Query{
		roots,
		lastFullPage(store, roots),
		{Parent: sessionstore.ChildrenOf(newest)},
		{Parent: sessionstore.Roots(), Search: "nowhere"},
		{Search: "nowhere"},
	} {
		fmt.Print(medianTime(store, query).Seconds()*1000, " ")
	}
	fmt.Println()
}

// lastFullPage returns the query of the page before the last one, which may be short.
func lastFullPage(store *sessionstore.Store, first sessionstore.Query) sessionstore.Query {
	full := first
	for query := first; ; {
		next := list(store, query).Cursor.Next
		if next == nil {
			return full
		}

		full = query
		query = sessionstore.Query{Cursor: *next}
	}
}

func medianTime(store *sessionstore.Store, query sessionstore.Query) time.Duration {
	times := make([]time.Duration, 101)
	for i := range times {
		start := time.Now()
		list(store, query)
		times[i] = time.Since(start)
	}

	slices.Sort(times)
	return times[len(times)/2]
}

func list(store *sessionstore.Store, query sessionstore.Query) sessionstore.Page {
	page, err := store.List(context.Background(), query)
	if err != nil {
		log.Fatal(err)
	}
	return page
}
