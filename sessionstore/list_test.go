package sessionstore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"provenance/internal/testenv"
)

func TestRecentSubagentsDoNotHideARoot(t *testing.T) {
	sessions := []Session{root("stale", 2, 5000), root("root", 1, 10000)}
	for i := range 60 {
		sessions = append(sessions, child(fmt.Sprint("child", i), "root", int64(20000+i)))
	}
	store := refreshed(t, "", sourceOf(sessions...))

	wantIDs(t, store, Query{Parent: Roots(), Order: Descending, Limit: 1}, "root")

	first := mustList(t, store, Query{Parent: ChildrenOf("root")})
	second := mustList(t, store, Query{Cursor: *first.Cursor.Next})
	children := slices.Concat(first.Data, second.Data)
	slices.Reverse(children)
	if len(first.Data) != 50 || second.Cursor.Next != nil || !slices.Equal(children, sessions[2:]) {
		t.Errorf("children over two pages: %q", idsOf(children))
	}
	if all := mustList(t, store, Query{Limit: 100}).Data; len(all) != 62 {
		t.Errorf("no filter gives %d sessions, want 62", len(all))
	}
	wantIDs(t, store, Query{Parent: ChildrenOf("")})
}

func TestFilters(t *testing.T) {
	a, b, c := root("a", 1, 3), root("b", 1, 2), child("c", "a", 1)
	a.Title, a.Agent, a.Location, a.ProjectID = "Straße ÄNDERN", "omp", Location{Directory: "/src/shop"}, "shop"
	b.Title, b.Agent, b.Location, b.ProjectID = "100% of_it", "opencode", Location{"/src/shop-2", "wrk"}, "other"
	c.Title, c.Agent, c.Location, c.ProjectID, c.Subpath = "ПРИВЕТ", "omp", Location{Directory: "/src/shop/tax"}, "shop", "tax"
	store := refreshed(t, "", sourceOf(a, b, c))

	wantIDs(t, store, Query{Search: "STRASSE a\u0308ndern"}, "a")
	wantIDs(t, store, Query{Search: "привет"}, "c")
	wantIDs(t, store, Query{Search: "%"}, "b")
	wantIDs(t, store, Query{Search: "1_0"})
	wantIDs(t, store, Query{Search: "' OR 1 --"})
	wantIDs(t, store, Query{Directory: "/src/shop/"}, "a")
	wantIDs(t, store, Query{Under: []string{"/elsewhere", "/src/shop"}}, "a", "c")
	wantIDs(t, store, Query{Project: "shop", Order: Ascending}, "c", "a")
	wantIDs(t, store, Query{Project: "shop", Subpath: "tax/"}, "c")
	wantIDs(t, store, Query{Workspace: "wrk"}, "b")
	wantIDs(t, store, Query{Agent: "omp", Order: Ascending, Parent: Roots(), Limit: 1}, "a")
}

func TestBadQueriesNameTheValue(t *testing.T) {
	store := refreshed(t, "", sourceOf())
	for value, query := range map[string]Query{
		"-1": {Limit: -1}, "100001": {Limit: 100_001}, `"up"`: {Order: "up"}, `"bogus"`: {Cursor: "bogus"}, `"e30"`: {Cursor: "e30"},
	} {
		if _, err := store.List(t.Context(), query); !errors.Is(err, ErrInvalidQuery) || !strings.Contains(err.Error(), value) {
			t.Errorf("%+v: got %v", query, err)
		}
	}
	for _, text := range []string{"", "NULL", "a/b", "a b"} {
		if err := new(Parent).UnmarshalText([]byte(text)); !errors.Is(err, ErrInvalidQuery) {
			t.Errorf("parent %q: got %v", text, err)
		}
	}
}

func TestPagesUseAnIndexAndNoSort(t *testing.T) {
	store := refreshed(t, "", sourceOf())
	for _, parent := range []Parent{{}, Roots(), ChildrenOf("a")} {
		for _, query := range []Query{{}, {Order: Ascending}, {Search: "x"}, {Directory: "/d", Agent: "omp", Project: "p"}, {Under: []string{"/a", "/b"}}} {
			for _, direction := range []string{"", forward, backward} {
				query.Parent = parent
				clauses, args := position{query, anchor{"id", 1, direction}}.sql(50)
				steps, err := selectAll(store.db, func(detail *string) []any { return []any{new(int), new(int), new(int), detail} },
					"EXPLAIN QUERY PLAN SELECT "+sessionColumns+" FROM session "+clauses, args...)
				want := "INDEX session_by_time"
				if parent.set {
					want = "INDEX session_by_parent (parent_id=?"
				}
				plan := strings.Join(steps, "; ")
				if err != nil || !strings.Contains(plan, want) || strings.Contains(plan, "B-TREE") || direction != "" && !strings.Contains(plan, "(time_updated,id)") {
					t.Errorf("%s: %s (%v)", clauses, plan, err)
				}
			}
		}
	}
}

func TestPagingGivesEachRowOnce(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		query := Query{
			Parent: rapid.SampledFrom([]Parent{{}, Roots(), ChildrenOf("p")}).Draw(t, "parent"),
			Order:  rapid.SampledFrom([]Order{"", Ascending, Descending}).Draw(t, "order"),
			Limit:  rapid.IntRange(1, 7).Draw(t, "limit"),
		}
		var all, want []Session
		for _, id := range rapid.SliceOfNDistinct(rapid.StringMatching(`[a-c]{3}`), 0, 20, rapid.ID).Draw(t, "ids") {
			session := child(id, rapid.SampledFrom([]string{"", "p", "q"}).Draw(t, "of"), rapid.Int64Range(1, 3).Draw(t, "time"))
			if all = append(all, session); !query.Parent.set || query.Parent.id == session.ParentID {
				want = append(want, session)
			}
		}
		slices.SortFunc(want, func(a, b Session) int {
			return cmp.Or(cmp.Compare(a.Time.Updated, b.Time.Updated), cmp.Compare(a.ID, b.ID))
		})
		if query.Order != Ascending {
			slices.Reverse(want)
		}
		store := refreshed(t, "", sourceOf(all...))

		page := mustList(t, store, query)
		if page.Cursor.Previous != nil {
			t.Fatal("the first page has a previous one")
		}
		onward := slices.Clone(page.Data)
		for page.Cursor.Next != nil {
			if page = mustList(t, store, Query{Cursor: *page.Cursor.Next, Limit: query.Limit}); len(page.Data) == 0 {
				t.Fatal("a cursor led to an empty page")
			}
			onward = append(onward, page.Data...)
		}
		back := page.Data
		for page.Cursor.Previous != nil {
			if page = mustList(t, store, Query{Cursor: *page.Cursor.Previous, Limit: query.Limit}); page.Cursor.Next == nil {
				t.Fatal("no way forward again")
			}
			back = slices.Concat(page.Data, back)
		}
		if !slices.Equal(onward, want) || !slices.Equal(back, want) {
			t.Fatalf("forward %q, back %q, want %q", idsOf(onward), idsOf(back), idsOf(want))
		}
	})
}

func FuzzCursor(f *testing.F) {
	store := refreshed(f, "", sourceOf(root("a", 1, 1), root("b", 1, 2)))
	f.Add(*mustList(f, store, Query{Limit: 1, Parent: Roots()}).Cursor.Next)
	f.Fuzz(func(t *testing.T, cursor string) {
		if _, err := store.List(t.Context(), Query{Cursor: cursor}); err != nil && !errors.Is(err, ErrInvalidQuery) {
			t.Fatal(err)
		}
	})
}
