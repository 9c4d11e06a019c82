package snapshot

import (
	"context"
	"iter"
	"slices"
	"testing"

	"provenance/internal/privacy/redact"
	"provenance/internal/share/sharetest"
	"provenance/transcript"
)

// growing gains a step once it has been read through.
type growing struct {
	*sharetest.Memory
	later []transcript.Event
}

func (g *growing) Events(ctx context.Context, id string) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		g.Memory.Events(ctx, id)(yield)
		g.Transcripts[id], g.later = append(g.Transcripts[id], g.later...), nil
	}
}

func TestASecretThatShowsDuringAPushIsFoundByTheNext(t *testing.T) {
	const value = "Zq7vLp2XwR9tKm4B"
	lesson := transcript.Event{Seq: 2, Time: 2000, EndTime: 2500, Kind: transcript.Tool, Command: "cat .env", Output: "DB_PASSWORD=" + value}
	store := sharetest.OpenStore(t, &growing{sharetest.NewMemory(sharetest.Reply(1, "It printed "+value)), []transcript.Event{lesson}})
	if err := store.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}

	manifest := &Manifest{Version: FormatVersion, Root: sharetest.RootID}
	for push, want := range [][]Leak{nil, {{sharetest.RootID, 1}}, nil} {
		e := Extension{
			Store: store, Redactor: sharetest.Must(redact.New(nil))(t), Manifest: manifest, Until: 9000,
			Emit: func(string, []byte) error { return nil },
		}
		if err := e.Run(t.Context(), nil); err != nil || !slices.Equal(e.Leaks, want) {
			t.Errorf("push %d: got the leaks %v, %v; want %v", push+1, e.Leaks, err, want)
		}
	}
}
