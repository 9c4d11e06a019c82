package search

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"provenance/sessionstore"
	"provenance/transcript"
)

// talk is a session. Each step is "PART: TEXT", and is a day after the one before.
type talk struct {
	title string
	steps []string
}

// talks is a source, by session id.
type talks map[string]talk

const day = 24 * 60 * 60 * 1000

func (all talks) Name() string { return "omp" }

func (all talks) Scan(context.Context) iter.Seq2[sessionstore.Entry, error] {
	return func(yield func(sessionstore.Entry, error) bool) {
		for id, talk := range all {
			yield(sessionstore.Entry{Locator: id, Version: fmt.Sprint(talk)}, nil)
		}
	}
}

func (all talks) Tree(context.Context, string, string) ([]sessionstore.Entry, error) { return nil, nil }

func (all talks) Load(_ context.Context, id string) (sessionstore.Record, error) {
	session := sessionstore.Session{ID: id, RootID: id, Agent: "omp", Title: all[id].title}
	session.Time = sessionstore.Time{Created: day, Updated: int64(len(all[id].steps)) * day}
	return sessionstore.Record{Session: session}, nil
}

func (all talks) Events(_ context.Context, id string) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		for i, step := range all[id].steps {
			event := transcript.Event{Seq: int64(i + 1), Time: int64(i+1) * day, Kind: transcript.Tool}
			switch part, text, _ := strings.Cut(step, ": "); Part(part) {
			case InReasoning:
				event.Reasoning = text
			case InEdit:
				event.Edits = []transcript.Edit{{Path: "main.go", New: text}}
			default:
				event.Kind, event.Text = transcript.Kind(part), text
			}
			yield(event, nil)
		}
	}
}

func storeOf(t *testing.T, source talks) *sessionstore.Store {
	store, err := sessionstore.Open(sessionstore.Options{Sources: []sessionstore.Source{source}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func indexOf(t *testing.T, source talks) *Index {
	index := &Index{Store: storeOf(t, source), Path: filepath.Join(t.TempDir(), "search.db")}
	t.Cleanup(func() { _ = index.Close() })
	return index
}

func ask(t *testing.T, index *Index, query Query) (result Result, ids string) {
	t.Helper()
	result, err := index.Search(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	for _, session := range result.Sessions {
		ids += " " + session.RootID
	}
	return result, strings.TrimSpace(ids)
}

var shop = talks{
	"rounding":   {"", []string{"prompt: The invoice is rounded twice", "edit: func parseInvoiceTotal(order Order)"}},
	"phrase":     {"", []string{"prompt: Tidy up", "edit: // see twice rounded invoice"}},
	"checkout":   {"Checkout rework", []string{"prompt: Start", "reply: Done", "prompt: Now the coupons"}},
	"spelling":   {"", []string{"prompt: Die Straße zum Cafe\u0301, ｆｕｌｌ ﬁle 四捨五入"}},
	"thought":    {"", []string{"prompt: Go on", "reasoning: A deadlock needs two mutexes"}},
	"0a1b2c3d4e": {"", []string{"prompt: Hello"}},
}

func TestSessionsAreRanked(t *testing.T) {
	index := indexOf(t, shop)
	index.Fetched = storeOf(t, talks{
		"theirs": {"", []string{"prompt: Refund shipping"}}, "rounding": {"", []string{"prompt: Refund nothing"}},
	})

	for _, c := range []struct {
		why   string
		query Query
		want  string
	}{
		{"any order and form, prompts first", Query{Text: "round invoices"}, "rounding phrase"},
		{"a missing word", Query{Text: "invoice rounding banana"}, "rounding phrase"},
		{"too few of the words", Query{Text: "invoice banana cherry"}, ""},
		{"a phrase first", Query{Text: "twice rounded invoice"}, "phrase rounding"},
		{"a limit", Query{Text: "round invoices", Limit: 1}, "rounding"},
		{"parts of an identifier", Query{Text: "totals parsing"}, "rounding"},
		{"a title", Query{Text: "reworking checkout", Since: time.UnixMilli(2 * day)}, "checkout"},
		{"accents", Query{Text: "CAFÉ"}, "spelling"},
		{"a sharp s", Query{Text: "strasse"}, "spelling"},
		{"typeset forms", Query{Text: "files"}, "spelling"},
		{"no spaces", Query{Text: "五入"}, "spelling"},
		{"reasoning", Query{Text: "mutex deadlocks"}, "thought"},
		{"an unfinished word", Query{Text: "coup"}, "checkout"},
		{"the end of an id", Query{Text: "2c3d4e"}, "0a1b2c3d4e"},
		{"an id of another agent", Query{Text: "2c3d4e", Agent: "codex"}, ""},
		{"before until", Query{Text: "coupon", Until: time.UnixMilli(3*day + 1)}, "checkout"},
		{"at until", Query{Text: "coupon", Until: time.UnixMilli(3 * day)}, ""},
		{"part of a turn before since", Query{Text: "tidy", Since: time.UnixMilli(2 * day)}, ""},
		{"a snapshot, unless its transcript is here", Query{Text: "refunds"}, "theirs"},
	} {
		if _, got := ask(t, index, c.query); got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestHitsHaveTheTextAsItIsWritten(t *testing.T) {
	index := indexOf(t, shop)
	for text, want := range map[string]int{
		"InvoiceTotal": 1, "InvoiceTotal(order": 1, "Total order": 1, "parseinvoicetotal order": 1, "two mutex": 1, "//": 1,
		"nvoiceTotal": 0, "invoice rounded": 0,
	} {
		if result, _ := ask(t, index, Query{Text: text}); len(result.Hits) != want {
			t.Errorf("%q: got %+v", text, result.Hits)
		}
	}
}

func TestALongSessionIsFoundByAnyTurnAndShowsItsBestPlace(t *testing.T) {
	var steps []string
	for i := range 3 * maxPassages {
		steps = append(steps, fmt.Sprint("prompt: Cache number ", i))
	}
	steps = append(steps, "prompt: Then the cache evicts too soon")

	result, _ := ask(t, indexOf(t, talks{"long": {"", steps}}), Query{Text: "evicting caches"})
	if hits := result.Sessions[0].Hits; hits[0].Excerpt.Match != "cache evicts" || hits[0].Seq != int64(len(steps)) {
		t.Errorf("got %+v", hits)
	}
}

func TestAWordAtTheEndOfALongTurnCounts(t *testing.T) {
	steps := append(slices.Repeat([]string{"reply: Warming the cache"}, 3*batchSteps), "reply: The cache evicts too soon")

	result, _ := ask(t, indexOf(t, talks{"long": {"", steps}}), Query{Text: "evicting caches"})
	if hit := result.Sessions[0].Hits[0]; hit.Seq != int64(len(steps)) {
		t.Errorf("got %+v", hit)
	}
}

func TestARightGuessAtASecretChangesNothing(t *testing.T) {
	index := indexOf(t, talks{
		"plain":  {"", []string{"prompt: Deploy, deploy"}},
		"secret": {"Use quince77", []string{"prompt: Go", "reply: Deploy with quince77"}},
	})
	redact := func(_ string, event transcript.Event) transcript.Event {
		event.Text = strings.ReplaceAll(event.Text, "quince77", "[]")
		return event
	}

	for _, form := range []string{"%s", "deploy %s", "deploy with %s"} {
		for _, limit := range []int{1, 10} {
			right, _ := ask(t, index, Query{Text: fmt.Sprintf(form, "quince77"), Limit: limit, Redact: redact})
			wrong, _ := ask(t, index, Query{Text: fmt.Sprintf(form, "medlar77"), Limit: limit, Redact: redact})
			if !reflect.DeepEqual(right, wrong) {
				t.Errorf("%q: got %+v, and for a wrong guess %+v", form, right, wrong)
			}
		}
	}
}

func TestTheTextOfASessionThatIsGoneLeavesTheFiles(t *testing.T) {
	source := talks{"stays": {"", []string{"prompt: Hello"}}, "goes": {"", []string{"prompt: It is xyzzyplugh"}}}
	index := indexOf(t, source)
	isOnDisk := func() bool {
		ask(t, index, Query{Text: "hello"})
		main, _ := os.ReadFile(index.Path)
		log, _ := os.ReadFile(index.Path + "-wal")
		return bytes.Contains(append(main, log...), []byte("zzyplugh"))
	}

	if !isOnDisk() {
		t.Fatal("it was never there")
	}
	delete(source, "goes")
	if isOnDisk() {
		t.Error("it is still there")
	}
}

// randomTalks has few words, so that sessions compete for them.
func randomTalks(random *rand.Rand) (all talks, phrase func() string) {
	vocabulary := strings.Fields("cart carts Cart rounding rounded tax parseTax Café the of 42")
	phrase = func() string {
		picked := make([]string, 1+random.IntN(4))
		for i := range picked {
			picked[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(picked, " ")
	}

	all = talks{}
	for i := range 1 + random.IntN(5) {
		var steps []string
		for range 1 + random.IntN(5) {
			steps = append(steps, []string{"prompt: ", "reply: ", "edit: "}[random.IntN(3)]+phrase())
		}
		all[fmt.Sprint("s", i)] = talk{phrase(), steps}
	}
	return all, phrase
}

func TestAnUpdatedIndexAnswersLikeAReadingOfEverything(t *testing.T) {
	source := talks{}
	kept := indexOf(t, source)

	for seed := range uint64(30) {
		next, phrase := randomTalks(rand.New(rand.NewPCG(seed, 0)))
		clear(source)
		maps.Copy(source, next)
		query := Query{Text: phrase(), Limit: 100}

		got, ids := ask(t, kept, query)
		fresh := &Index{Store: storeOf(t, source)}
		want, wantIDs := ask(t, fresh, query)
		if err := fresh.Close(); err != nil || ids != wantIDs || len(got.Hits) != len(want.Hits) {
			t.Fatalf("seed %d: an updated index must answer %q like a new one: got %q, want %q", seed, query.Text, ids, wantIDs)
		}

		sought, _ := newPattern(query.Text)
		steps := 0
		for id, talk := range source {
			for _, step := range talk.steps {
				_, text, _ := strings.Cut(step, ": ")
				if _, _, found := sought.find(text); !found {
					continue
				}
				if steps++; !slices.Contains(strings.Fields(ids), id) {
					t.Fatalf("seed %d: a session that has %q as it is written must be listed: got %q", seed, query.Text, ids)
				}
			}
		}
		if steps != len(got.Hits) {
			t.Fatalf("seed %d: every step that has %q must be a hit: got %d of %d", seed, query.Text, len(got.Hits), steps)
		}
	}
}

func TestPagesOfHitsHaveEachOnce(t *testing.T) {
	for seed := range uint64(10) {
		source, _ := randomTalks(rand.New(rand.NewPCG(seed, 0)))
		index := indexOf(t, source)
		all, _ := ask(t, index, Query{Text: "cart", Limit: 100})

		paged := []Hit{}
		for query := (Query{Text: "cart", Limit: 2}); ; {
			page, _ := ask(t, index, query)
			if paged, query.Cursor = append(paged, page.Hits...), page.Next; page.Next == "" {
				break
			}
		}
		if !reflect.DeepEqual(paged, all.Hits) {
			t.Fatalf("seed %d: the pages must add up to the whole list: got %v, want %v", seed, paged, all.Hits)
		}
	}
}

func TestAnExcerptEndsAtWholeWords(t *testing.T) {
	text := strings.Repeat("before ", 20) + "match" + strings.Repeat(" afterwards", 20) + "."
	start := strings.Index(text, "match")

	got := excerptOf(text, start, start+len("match"))
	if !strings.HasPrefix(got.Before, "…before ") || !strings.HasSuffix(got.After, " afterwards…") {
		t.Errorf("got %+v", got)
	}
}
