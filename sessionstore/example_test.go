package sessionstore_test

import (
	"context"
	"fmt"
	"log"

	"provenance/agent"
	"provenance/sessionstore"
)

// Roots first, however many subagents are more recent; then one root's children, page by page.
func ExampleStore_List() {
	ctx := context.Background()
	// For the user's own sessions, leave out the extra store and set Path to sessionstore.DefaultPath().
	store, err := sessionstore.Open(sessionstore.Options{Sources: agent.Sources(agent.All("../testdata/stores/omp-18"))})
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()
	if err := store.Refresh(ctx); err != nil {
		log.Print(err)
		return
	}

	roots, err := store.List(ctx, sessionstore.Query{Parent: sessionstore.Roots(), Search: "cart and the tax", Order: sessionstore.Ascending, Limit: 1})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(roots.Data[0].ID)

	query := sessionstore.Query{Parent: sessionstore.ChildrenOf(roots.Data[0].ID), Order: sessionstore.Ascending, Limit: 1}
	for {
		page, err := store.List(ctx, query)
		if err != nil {
			log.Print(err)
			return
		}
		for _, child := range page.Data {
			fmt.Println(" ", child.Name)
		}
		if page.Cursor.Next == nil {
			break
		}
		query.Cursor = *page.Cursor.Next
	}
	// Output:
	// 01a2ae1d-6404-76c4-9a27-6ffddc70e8a0
	//   Alpha
	//   Beta
}
