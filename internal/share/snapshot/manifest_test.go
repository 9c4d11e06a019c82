package snapshot

import (
	"bytes"
	"strings"
	"testing"

	"provenance/internal/git"
	"provenance/internal/share/sharetest"
	"provenance/transcript"
)

func FuzzSnapshot(f *testing.F) {
	f.Add([]byte(sharetest.Placeholders.Replace(sharetest.GoodManifest)), []byte(sharetest.GoodChunk))
	f.Add([]byte(sharetest.Placeholders.Replace(`{"version":1,"root":"ROOT","forgotten":true,"aliases":["ONE"]}`)), []byte{})
	f.Add([]byte(sharetest.Placeholders.Replace(`{"version":1,"root":"ROOT","sessions":[{"id":"ROOT"},{"id":"ONE","parentID":"ROOT",
		"chunks":[{"size":35,"first":1},{"size":19,"first":2,"reached":{"seq":2,"time":5}}],"open":[{"seq":2,"time":0,"size":24}]}]}`)),
		[]byte(`{"seq":1}`+"\n"+`{"seq":2,"kind":"tool"} `+"\n\x00"+`{"seq":2,"time":5}`+"\n"))
	f.Fuzz(func(t *testing.T, manifestText, chunks []byte) {
		_, _ = git.Object{ID: strings.Repeat("0", 40), Data: chunks}.Entries() // it must not panic
		m, err := parseManifest(manifestText, sharetest.RootID)
		if err != nil {
			return
		}
		for _, session := range m.Sessions {
			stored := storedSession{*session, map[string][]byte{}}
			for i, text := range bytes.Split(chunks, []byte{0}) {
				stored.files[chunkName(session.ID, i)] = text
			}
			events, _ := stored.read() // what comes before an error must be in order too
			for i, event := range events {
				if event.Seq <= 0 || i > 0 && event.Seq <= events[i-1].Seq {
					t.Fatalf("step %d is out of order in %v", event.Seq, events)
				}
			}
			stored.push(t, []transcript.Event{sharetest.Reply(2, "a writer goes on from any manifest")}, 1e9)
		}
	})
}
