package server

import (
	"strings"
	"testing"

	"provenance/internal/session/search"
	"provenance/internal/testenv"
)

func TestSearchCannotConfirmASecret(t *testing.T) {
	token := testenv.Secrets(1)[2].Value
	backend := plant(t, "The kumquat key is "+token, 0)
	c := connect(t, backend, false)

	found := c.whole("search_sessions", arguments{"text": "kumquat key"})
	if !strings.Contains(found, plantedID) || strings.Contains(found, token[:12]) {
		t.Errorf("want hits without the secret, got %s", found)
	}

	nothing, _ := c.call("search_sessions", arguments{"text": "no such words"})
	for _, guess := range []string{token, token[:12], "key is " + token[:5], testenv.Excluded} {
		if got, _ := c.call("search_sessions", arguments{"text": guess, "limit": 1}); got != nothing {
			t.Errorf("the guess %q is confirmed by %s", guess, got)
		}
	}

	// The API, like --json, is the owner's and is not redacted.
	if body := backend.answer(newRequest("/api/search?q=" + token)).Body.String(); !strings.Contains(body, plantedID) {
		t.Errorf("the API does not find the text: %s", body)
	}
}

func TestPagesOfHitsAddUp(t *testing.T) {
	const steps = 150
	c := connect(t, plant(t, "a", steps), false)

	seen := map[int64]int{}
	for _, page := range c.pages("search_sessions", arguments{"text": "echo", "file": "notes.txt", "limit": 100}) {
		for _, hit := range decode[search.Result](t, page).Hits {
			seen[hit.Seq]++
			if seen[hit.Seq] > 1 {
				t.Errorf("step %d came twice", hit.Seq)
			}
		}
	}
	if len(seen) != steps {
		t.Errorf("got %d steps, want %d", len(seen), steps)
	}
}

func TestSearchKeepsToTheRepository(t *testing.T) {
	backend := newShop(t)
	home := strings.TrimSuffix(backend.Dir, "shop")
	testenv.Git(t, home, "init", "other")
	testenv.Plant(t, home, home+"other", plantedID, "kumquat", 0)

	for _, all := range []bool{false, true} {
		found := connect(t, backend, all).whole("search_sessions", arguments{"text": "kumquat"})
		if strings.Contains(found, plantedID) != all {
			t.Errorf("with all %v: %s", all, found)
		}
	}
}
