package sessionstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestRefreshFollowsTheSource(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% name", "index.db")
	source := sourceOf(root("kept", 1, 1), root("deleted", 1, 2), root("moved", 1, 3), root("rewritten", 1, 9), root("replaced", 1, 5))
	refreshed(t, path, source)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("index file: %v, %v", info, err)
	}

	delete(source.sessions, "at/deleted")
	source.sessions["new place"] = source.sessions["at/moved"]
	delete(source.sessions, "at/moved")
	source.sessions["at/rewritten"] = root("rewritten", 1, 2)
	source.sessions["at/replaced"] = root("other", 1, 5)
	source.loads.Store(0)
	wantIDs(t, refreshed(t, path, source), Query{}, "other", "moved", "rewritten", "kept")
	if loads := source.loads.Load(); loads != 3 {
		t.Errorf("read %d entries again, want the 3 that changed", loads)
	}
}

func TestOfTwoCopiesTheLongerIsListed(t *testing.T) {
	path, source := filepath.Join(t.TempDir(), "index.db"), sourceOf(root("a", 1, 9))
	source.sessions["backup"] = root("a", 1, 5)
	for _, want := range []int64{9, 5} {
		if got := mustList(t, refreshed(t, path, source), Query{}).Data; len(got) != 1 || got[0].Time.Updated != want {
			t.Errorf("got %+v, want one session updated at %d", got, want)
		}
		delete(source.sessions, "at/a")
	}
}

func TestRefreshTreesLeavesTheRestAlone(t *testing.T) {
	source := sourceOf(root("a", 1, 1), child("a1", "a", 2), root("b", 1, 3), child("b1", "b", 4))
	store := open(t, "", source)
	if err := store.RefreshTrees(t.Context(), "a"); err != nil {
		t.Fatal(err)
	}
	wantIDs(t, store, Query{}, "a1", "a")

	delete(source.sessions, "at/a1")
	source.sessions["at/a2"] = child("a2", "a", 2)
	if err := store.RefreshTrees(t.Context(), "a"); err != nil || source.scans.Load() != 0 {
		t.Fatalf("%v after %d scans", err, source.scans.Load())
	}
	wantIDs(t, store, Query{}, "a2", "a")

	if err := store.RefreshTrees(t.Context(), "b1"); err != nil {
		t.Fatal(err)
	}
	wantIDs(t, store, Query{Parent: ChildrenOf("b")}, "b1")
}

func manyRoots(count int) *mapSource {
	source := sourceOf()
	for i := range count {
		source.sessions[fmt.Sprint(i)] = root(fmt.Sprint("session", i), 1, int64(i))
	}
	return source
}

func TestASpoiledIndexStillAnswers(t *testing.T) {
	source := manyRoots(500)
	for name, spoil := range map[string]func([]byte) []byte{
		"not a database":    func([]byte) []byte { return bytes.Repeat([]byte("junk"), 5000) },
		"cut short":         func(data []byte) []byte { return data[:len(data)/2] },
		"pages overwritten": func(data []byte) []byte { return append(data[:8192], bytes.Repeat([]byte{0xff}, len(data)-8192)...) },
		"newer version":     func(data []byte) []byte { data[63]++; return data }, // user_version ends at byte 63
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "index.db")
			if err := refreshed(t, path, source).Close(); err != nil {
				t.Fatal(err)
			}
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			spoiled := spoil(data)
			if err := os.WriteFile(path, spoiled, 0o600); err != nil {
				t.Fatal(err)
			}
			wantIDs(t, refreshed(t, path, source), Query{Limit: 1}, "session499")

			next := refreshed(t, path, source)
			wantIDs(t, next, Query{Limit: 1, Order: Ascending}, "session0")
			after, _ := os.ReadFile(path)
			if isNewer := name == "newer version"; next.onDisk == isNewer || bytes.Equal(after, spoiled) != isNewer {
				t.Errorf("a damaged index must be replaced, and a newer one left alone; on disk: %v", next.onDisk)
			}
		})
	}
}

func TestAnInterruptedRefreshKeepsItsWork(t *testing.T) {
	path, source := filepath.Join(t.TempDir(), "index.db"), manyRoots(minBatch+10)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	store := open(t, path, source)
	store.options.Progress = func(int, int) { cancel() }
	if err := store.Refresh(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	again := manyRoots(minBatch + 10)
	if all := mustList(t, refreshed(t, path, again), Query{Limit: maxLimit}).Data; len(all) != minBatch+10 || again.loads.Load() != 10 {
		t.Errorf("%d sessions after reading %d more", len(all), again.loads.Load())
	}
}

// An entry is read once, whether that happens during the scan or after it.
func TestEachEntryOfALargeStoreIsReadOnce(t *testing.T) {
	const count = maxBatch + minBatch/2
	source := manyRoots(count)

	all := mustList(t, refreshed(t, "", source), Query{Limit: maxLimit}).Data
	if len(all) != count || source.loads.Load() != count {
		t.Errorf("got %d sessions from %d reads, want %d of each", len(all), source.loads.Load(), count)
	}
}

func TestShortIDs(t *testing.T) {
	sessions := []Session{root("01a2ae1d-aaaa-11111111", 1, 1), root("01a2ae1d-bbbb-22222222", 1, 2), root("ffffffff-cccc-22222222", 1, 3)}
	store := refreshed(t, "", sourceOf(append(sessions, child("c", sessions[0].ID, 4))...))
	for _, short := range []string{"01A2AE1D-A", "111"} {
		if got, err := store.Get(t.Context(), short); err != nil || got != sessions[0] {
			t.Errorf("Get(%q) = %v, %v", short, got.ID, err)
		}
	}
	for short, want := range map[string]error{"01a2ae1d": ErrAmbiguous, "2222": ErrAmbiguous, "aaaa": ErrNotFound, "%": ErrNotFound, "": ErrNotFound} {
		if _, err := store.Get(t.Context(), short); !errors.Is(err, want) {
			t.Errorf("Get(%q): %v, want %v", short, err, want)
		}
	}
	listings, err := store.Listings(t.Context(), sessions[:2])
	if err != nil || listings[0] != (Listing{"11111111", 1}) || listings[1] != (Listing{sessions[1].ID, 0}) {
		t.Errorf("got %v, %v", listings, err)
	}
}
func TestAForgottenTitleLeavesTheFiles(t *testing.T) {
	dir := t.TempDir()
	secret := root("gone", 1, 1)
	secret.Title = "the password is violet-harbour"
	source := sourceOf(secret, root("kept", 1, 2))

	// The store stays open, as under serve, so closing it cannot be what empties the log.
	store := refreshed(t, filepath.Join(dir, "index.db"), source)
	delete(source.sessions, "at/gone")
	if err := store.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}

	for _, name := range []string{"index.db", "index.db-wal"} {
		if content, err := os.ReadFile(filepath.Join(dir, name)); err != nil || bytes.Contains(content, []byte("violet")) {
			t.Errorf("%s still has the title, or cannot be read: %v", name, err)
		}
	}
}

func TestMetadataIsKeptWithoutCredentials(t *testing.T) {
	named := root("derived", 1, 1)
	named.Metadata = Metadata{Remote: "https://dev:p@ss@example.com/shop.git?token=1", Commit: "abc", Alias: "fix-cart"}

	got, err := refreshed(t, "", sourceOf(named, root("other", 1, 2))).Get(t.Context(), "fix-cart")
	if want := (Metadata{Remote: "https://example.com/shop.git", Commit: "abc", Alias: "fix-cart"}); err != nil || got.Metadata != want {
		t.Errorf("got %+v, %v", got, err)
	}
}
