package snapshot

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"provenance/internal/share/sharetest"
	"provenance/transcript"
)

// machine has a copy of a session, and goes on with it. Its events' texts start with its name.
type machine struct {
	name   string
	events []transcript.Event
}

func (m *machine) add(kind transcript.Kind, gap, time int64) {
	event := transcript.Event{Seq: gap, Time: time, Kind: kind, Text: fmt.Sprint(m.name, " ", time)}
	if len(m.events) > 0 {
		event.Seq += m.events[len(m.events)-1].Seq
	}
	if kind == transcript.Tool {
		event.CallID = event.Text
	}
	m.events = append(m.events, event)
}

func (m *machine) finishCalls(time int64) {
	for i, event := range m.events {
		if event.Running() {
			m.events[i].EndTime = time
		}
	}
}

func textsOf(events []transcript.Event) (texts []string) {
	for _, event := range events {
		if event.Kind != transcript.Note && !event.Copied {
			texts = append(texts, fmt.Sprint(event.Text, " until ", event.EndTime))
		}
	}
	return texts
}

// Copies of one session take turns to work and to push, often from inside a call that is still running.
func TestEachBranchIsReadWholeAndInOrder(t *testing.T) {
	if testing.Short() {
		t.Skip("it tries many histories")
	}

	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var stored storedSession
		var clock int64

		work := func(m *machine) {
			clock++
			m.finishCalls(clock)
			m.add(transcript.Prompt, 1+random.Int64N(3), clock)
			for range random.IntN(12) {
				clock++
				m.finishCalls(clock)
				m.add(transcript.Tool, 1+random.Int64N(3), clock)
			}
		}

		base := machine{name: "base"}
		work(&base)
		base.finishCalls(clock)
		if random.IntN(2) == 0 {
			stored.push(t, base.events, clock)
		}

		var machines []*machine
		for _, name := range []string{"desk", "laptop", "server"} {
			machines = append(machines, &machine{name, slices.Clone(base.events)})
		}
		for range 8 {
			m := machines[random.IntN(len(machines))]
			work(m)
			stored.push(t, m.events, clock)
		}

		got := sharetest.Must(stored.read())(t)
		all := strings.Join(textsOf(got), "\n") + "\n"
		count := len(base.events)
		for _, m := range machines {
			own := textsOf(m.events[len(base.events):])
			if !strings.Contains(all, strings.Join(own, "\n")+"\n") {
				t.Fatalf("seed %d: the work of %s is not in one piece:\n%s", seed, m.name, all)
			}
			if again := stored.push(t, m.events, clock); again != 0 && len(own) > 0 {
				t.Fatalf("seed %d: %s sent %d records again", seed, m.name, again)
			}
			count += len(own)
		}
		if len(textsOf(got)) != count {
			t.Fatalf("seed %d: want %d events, got:\n%s", seed, count, all)
		}
	}
}

func TestABranchThatPartsMidwayKeepsItsRequest(t *testing.T) {
	for _, release := range []string{"this", "an earlier"} {
		desk := machine{name: "desk"}
		desk.add(transcript.Prompt, 1, 1)
		laptop := machine{"laptop", slices.Clone(desk.events)}
		desk.add(transcript.Reply, 1, 2)
		desk.add(transcript.Prompt, 1, 3)
		laptop.add(transcript.Reply, 1, 4)

		var stored storedSession
		for _, m := range []machine{desk, laptop} {
			stored.push(t, m.events, 9)
			if release != "this" {
				stripNewFields(&stored.Progress)
			}
		}

		var got []string
		for _, event := range sharetest.Must(stored.read())(t) {
			got = append(got, fmt.Sprintf("%d %.8s", event.Seq, event.Text))
		}
		want := []string{"1 desk 1", "2 desk 2", "3 desk 3", "4 What fol", "5 desk 1", "6 laptop 4"}
		if !slices.Equal(got, want) {
			t.Errorf("written by %s release: got %q, want %q", release, got, want)
		}
	}
}

func stripNewFields(stored *Progress) {
	for i := range stored.Chunks {
		stored.Chunks[i].After = nil
	}
	for i := range stored.Open {
		stored.Open[i].Identity = 0
	}
}
