package activity_test

import (
	"maps"
	"testing"

	"provenance/internal/session/activity"
	"provenance/internal/share/sharetest"
	"provenance/transcript"
)

func TestTheCacheKeepsASideCallWithItsOwnModel(t *testing.T) {
	store := sharetest.OpenStore(t, sharetest.NewMemory(
		transcript.Event{Seq: 1, Time: 1000, Kind: transcript.Reply, Model: "large", Usage: transcript.Usage{Input: 100}},
		transcript.Event{Seq: 2, Time: 2000, Kind: transcript.Note, Model: "small", Usage: transcript.Usage{Input: 7}},
	))
	if err := store.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	sessions := sharetest.Must(store.Tree(t.Context(), sharetest.RootID))(t)
	want := map[string]transcript.Usage{"large": {Input: 100}, "small": {Input: 7}}

	for name, cacheDir := range map[string]string{"without a cache": "", "with one": t.TempDir()} {
		reader := activity.NewReader(store, activity.Rules{}, cacheDir)
		outlines := sharetest.Must(reader.Outlines(t.Context(), store, sessions))(t)

		usage := map[string]transcript.Usage{}
		reader.Spending(t.Context(), store, outlines[0]).AddUsageByModel(usage, 2)
		reader.Close()
		if !maps.Equal(usage, want) {
			t.Errorf("%s: got %+v, want %+v", name, usage, want)
		}
	}
}
