package sessionstore_test

import (
	"strings"
	"testing"

	"provenance/internal/share/sharetest"
	"provenance/transcript"
)

func TestHeldEventsAreReadOnceIfTheyFit(t *testing.T) {
	for name, c := range map[string]struct {
		maxBytes          int64
		stops, isReleased bool
		want              string
	}{
		"what fits is held":             {maxBytes: 1 << 20, want: "aa"},
		"a part is never held":          {maxBytes: 300, want: "b"},
		"nor is what was left half way": {maxBytes: 1 << 20, stops: true, want: "b"},
		"a release ends it":             {maxBytes: 1 << 20, isReleased: true, want: "b"},
	} {
		source := sharetest.NewMemory(sharetest.Reply(1, "a"), sharetest.Reply(2, "a"))
		store := sharetest.OpenStore(t, source)
		if err := store.Refresh(t.Context()); err != nil {
			t.Fatal(err)
		}

		release := store.HoldEvents(c.maxBytes)
		for range store.Events(t.Context(), sharetest.RootID) {
			if c.stops {
				break
			}
		}
		if c.isReleased {
			release()
		}

		source.Transcripts[sharetest.RootID] = []transcript.Event{sharetest.Reply(1, "b")}
		var got strings.Builder
		for event := range store.Events(t.Context(), sharetest.RootID) {
			got.WriteString(event.Text)
		}
		if got.String() != c.want {
			t.Errorf("%s: got %q, want %q", name, got.String(), c.want)
		}
	}
}
