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
	list := func(query sessionstore.Query) sessionstore.Page {
		page, err := store.List(context.Background(), query)
		if err != nil {
			log.Fatal(err)
		}
		return page
	}
	roots := sessionstore.Query{Parent: sessionstore.Roots()}
	deep := roots
	for page := list(roots); page.Cursor.Next != nil; {
		next := sessionstore.Query{Cursor: *page.Cursor.Next}
		if page = list(next); page.Cursor.Next != nil {
			deep = next
		}
	}
	newest := list(roots).Data[0].ID
	for _, query := range []sessionstore.Query{
		roots,
		deep,
		{Parent: sessionstore.ChildrenOf(newest)},
		{Parent: sessionstore.Roots(), Search: "nowhere"},
		{Search: "nowhere"},
	} {
		times := make([]time.Duration, 101)
		for i := range times {
			start := time.Now()
			list(query)
			times[i] = time.Since(start)
		}
		slices.Sort(times)
		fmt.Print(times[len(times)/2].Seconds()*1000, " ")
	}
	fmt.Println()
}
