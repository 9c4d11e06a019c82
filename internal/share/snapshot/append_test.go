package snapshot

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"provenance/internal/privacy/redact"
	"provenance/internal/share/sharetest"
	"provenance/transcript"
)

// storedSession is one session's part of a snapshot, without git.
type storedSession struct {
	Progress
	files map[string][]byte
}

// push returns how many records were added.
func (s *storedSession) push(t testing.TB, events []transcript.Event, until int64) (sent int) {
	next, files := s.Progress, map[string][]byte{}
	redactor := sharetest.Must(redact.New(nil))(t)
	line := func(event transcript.Event) ([]byte, error) { return record(t.Context(), redactor, event) }
	a := newAppender(&next, line, until, func(text []byte, count int) error {
		files[chunkName(s.ID, len(next.Chunks))], sent = text, sent+count
		return nil
	})
	for _, event := range events {
		sharetest.Must(0, a.add(event))(t)
	}
	if sharetest.Must(0, a.finish())(t); sent > 0 {
		s.Progress = next
		maps.Copy(files, s.files)
		s.files = files
	}
	return sent
}

func (s *storedSession) read() (events []transcript.Event, err error) {
	for event, err := range Events(&s.Progress, func(name string, _ int) ([]byte, error) { return s.files[name], nil }) {
		if err != nil {
			return events, err
		}
		events = append(events, event)
	}
	return events, nil
}

// Machines that are behind or ahead push one session in any order, with any cutoffs.
func TestWhateverWasPushedIsReadOnceAndWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("it tries 600 histories")
	}

	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		var whole []transcript.Event
		for seq := int64(1); seq < 60; seq += 1 + random.Int64N(2) {
			// Times are not quite in order, as with parallel calls.
			event := transcript.Event{Seq: seq, Time: seq*10 + random.Int64N(30), Kind: transcript.Reply, Text: strings.Repeat("- ", random.IntN(2)*random.IntN(20)*int(seed%20/19)*1000)}
			if random.IntN(2) == 0 {
				event.Kind, event.CallID, event.EndTime, event.Output = transcript.Tool, fmt.Sprint(seq), event.Time+1+random.Int64N(200), "done"
			}
			whole = append(whole, event)
		}
		var stored storedSession
		want := map[int64]transcript.Event{}
		for range 8 {
			now := random.Int64N(900)
			until := now - random.Int64N(100)
			var local []transcript.Event
			for _, event := range whole {
				if event.Seq*10 > now {
					break
				}
				if event.EndTime > now {
					event.EndTime, event.Output = 0, ""
				}
				if local = append(local, event); event.Time <= until && event.EndTime >= want[event.Seq].EndTime {
					want[event.Seq] = event
				}
			}
			stored.push(t, local, until)
			got := sharetest.Must(stored.read())(t)
			if len(got) != len(want) || slices.ContainsFunc(got, func(event transcript.Event) bool { return !reflect.DeepEqual(event, want[event.Seq]) }) {
				t.Fatalf("seed %d:\ngot  %.20v\nwant %.20v", seed, got, want)
			}
			if again := stored.push(t, local, until); again != 0 {
				t.Fatalf("seed %d: the same push sent %d records again", seed, again)
			}
		}
	}
}

func TestOnlyWhatIsNewIsSent(t *testing.T) {
	var events []transcript.Event
	for seq := range int64(500) {
		events = append(events, sharetest.Reply(seq+1, strings.Repeat("word ", 600)))
	}
	events[299] = transcript.Event{Seq: 300, Time: 300_000, Kind: transcript.Tool, Command: "git commit && git push"}
	var stored storedSession
	if sent := stored.push(t, events[:300], 1e9); sent != 300 || len(stored.Chunks) < 10 {
		t.Fatalf("sent %d records in %d chunks", sent, len(stored.Chunks))
	}
	events[299].EndTime, events[298].Usage.Cost = 300_500, 0.25
	if sent := stored.push(t, events, 400_000); sent != 102 {
		t.Errorf("sent %d records, want 100 new ones and 2 that grew", sent)
	}
	if sent := stored.push(t, events, 100_000); sent != 0 {
		t.Errorf("an older commit sent %d records", sent)
	}
	if got := sharetest.Must(stored.read())(t); !reflect.DeepEqual(got, events[:400]) {
		t.Errorf("got %d events, with %.20v", len(got), got[298:300])
	}
}

func TestACommandTypedAfterTheCommitStays(t *testing.T) {
	var stored storedSession
	stored.push(t, []transcript.Event{
		{Seq: 1, Time: 10, EndTime: 1100, Kind: transcript.Tool, Command: "git commit -m x && make"},
		{Seq: 2, Time: 900, EndTime: 60_000, Kind: transcript.Tool, Command: "cat diary"},
	}, 999)
	if got := sharetest.Must(stored.read())(t); len(got) != 1 || got[0].Seq != 1 {
		t.Errorf("got %v", got)
	}
}

func TestTwoContinuationsOfOneSessionAreBothKept(t *testing.T) {
	desk := []transcript.Event{sharetest.Reply(1, "both"), sharetest.Reply(2, "desk 2"), sharetest.Reply(3, "desk 3")}
	laptop := []transcript.Event{sharetest.Reply(1, "both"), sharetest.Reply(2, "laptop 2")}
	laptop[1].Time += 7
	var stored storedSession
	for range 2 {
		stored.push(t, desk, 1e9)
		stored.push(t, laptop, 1e9)
	}
	var got []string
	for _, event := range sharetest.Must(stored.read())(t) {
		got = append(got, fmt.Sprintf("%d %.8s", event.Seq, event.Text))
	}
	if want := []string{"1 both", "2 desk 2", "3 desk 3", "4 What fol", "5 laptop 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
