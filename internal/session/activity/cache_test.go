package activity_test

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"provenance/internal/session/activity"
	"provenance/internal/share/sharetest"
	"provenance/internal/testenv"
	"provenance/sessionstore"
	"provenance/transcript"
)

// anyEvent draws from steps that reach each part of a session.
var anyEvent = rapid.Custom(func(t *rapid.T) transcript.Event {
	event := rapid.SampledFrom([]transcript.Event{
		{Kind: transcript.Prompt, Text: "Round the tax of each line"},
		{Kind: transcript.Prompt, Text: "yes"},
		{Kind: transcript.Reply, Text: "Shall I round up?", Model: "large"},
		{Kind: transcript.Note, Model: "small"},
		{Kind: transcript.Note, Text: "a.jsonl:3: damaged", Failed: true},
		{Tool: "edit", CallID: "call-1", Edits: []transcript.Edit{{Path: "tax.go", Old: "floor", New: "round \xff", Line: 3}}},
		{Tool: "write", Edits: []transcript.Edit{{Path: "rate.go", New: "package shop\n"}}},
		ran("sed -i s/a/b/ tax.go", ""),
		ran("mv tax.go vat.go", ""),
		ran("go test ./tax -run Round; echo x > log.txt", "ok  \tshop/tax\t0.1s\n"),
		ran("go test ./...", "--- FAIL: TestRound (0.00s)\nFAIL\n"),
		ran("./do gate", ""),
		ran("git stash", ""),
		ran("git stash; go test; git stash pop", ""),
		ran("git stash pop", ""),
		ran("git checkout tax.go", ""),
		ran("git commit -am 'Round tax'", "[main 1234abc] Round tax\n"),
	}).Draw(t, "event")

	event.Copied = rapid.Bool().Draw(t, "copied")
	event.Usage = transcript.Usage{Input: rapid.Int64Range(0, 1<<40).Draw(t, "input"), Cost: rapid.Float64Range(0, 9).Draw(t, "cost")}
	return event
})

var anyEvents = rapid.SliceOfN(anyEvent, 0, 25)

// storeOf returns a store with one session.
func storeOf(t *testing.T, source *sharetest.Memory) (*sessionstore.Store, sessionstore.Session) {
	store := sharetest.OpenStore(t, source)
	if err := store.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	return store, sharetest.Must(store.Tree(t.Context(), sharetest.RootID))(t)[0]
}

func TestTheCacheGivesWhatTheTranscriptGave(t *testing.T) {
	testenv.Property(t, func(r *rapid.T) {
		source := sharetest.NewMemory(inOrder(anyEvents.Draw(r, "events"))...)
		store, session := storeOf(t, source)
		cacheDir := t.TempDir()

		ask := func() map[string]any {
			reader := activity.NewReader(store, activity.Rules{}, cacheDir)
			defer reader.Close()

			whole := reader.Session(t.Context(), store, session)
			outline := sharetest.Must(reader.Outlines(t.Context(), store, []sessionstore.Session{session}))(t)[0]
			return map[string]any{
				"whole": whole, "outline": outline.Edits, "commits": outline.Commits,
				"spending": reader.Spending(t.Context(), store, outline), "talk": reader.Talk(t.Context(), store, session.ID),
			}
		}

		read := ask()
		source.Transcripts[session.ID] = nil // its version stays, so only the cache can give the same again
		for part, cached := range ask() {
			if !reflect.DeepEqual(cached, read[part]) {
				r.Fatalf("the %s from the cache differs:\n got %+v\nwant %+v", part, cached, read[part])
			}
		}
	})
}
