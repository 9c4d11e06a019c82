package snapshot

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"provenance/internal/base/parallel"
	"provenance/transcript"
)

const (
	// chunkTarget is small so that a large push has over 100 objects. A remote then keeps its pack,
	// and does not search the chunks for deltas at every fetch, which takes ten times as long.
	chunkTarget = 64 << 10
	// BatchTarget is how much is redacted at once.
	BatchTarget = 1 << 20
	// openTail is how many of a session's last events stay open. An agent that keeps rows, not
	// lines, goes on writing a reply's text and usage.
	openTail = 8
)

// recorder returns the line that stands for an event in a chunk.
type recorder func(transcript.Event) ([]byte, error)

// appender is given a session's events in order, and makes chunks of those that are not yet stored.
type appender struct {
	stored *Progress
	record recorder
	until  int64
	emit   func(text []byte, events int) error
	// showsUnpushed finds the events that stay open, to be sent again once their code is pushed.
	showsUnpushed func(transcript.Event) bool

	reached map[mark]bool
	// horizon is the highest Seq in reached. Before it, a mark may yet show the batch to be stored.
	horizon int64
	// after is the last mark in reached that this transcript has.
	after mark
	open  map[eventKey]openEvent
	// lastGap is the Seq of the last event that this writer, or an earlier one, held back and went past.
	lastGap int64
	// hasStored is true from the first chunk on. The others go on from it.
	hasStored bool

	batch     []transcript.Event
	batchSize int
	// heldBack are the events since the last in the batch, all of which began too late.
	heldBack map[eventKey]mark
}

func newAppender(stored *Progress, record recorder, until int64, emit func([]byte, int) error) *appender {
	a := &appender{
		stored: stored, record: record, until: until, emit: emit,
		showsUnpushed: func(transcript.Event) bool { return false },
		reached:       map[mark]bool{}, open: map[eventKey]openEvent{}, heldBack: map[eventKey]mark{},
	}
	for _, chunk := range stored.Chunks {
		a.reached[chunk.Reached] = true
		a.horizon = max(a.horizon, chunk.Reached.Seq)
	}
	for _, event := range stored.Open {
		a.open[eventKey{event.Seq, event.Identity}] = event
	}
	return a
}

func markOf(event transcript.Event) mark { return mark{event.Seq, event.Time} }

func (a *appender) add(event transcript.Event) error {
	a.identifyOpen(event)

	if a.isLate(event) {
		a.heldBack[keyOf(event)] = markOf(event)
	} else if err := a.addToBatch(event); err != nil {
		return err
	}

	// All before a mark is stored already, but for what is open.
	if a.reached[markOf(event)] {
		a.after = markOf(event)
		a.batch = slices.DeleteFunc(a.batch, func(event transcript.Event) bool {
			_, isOpen := a.open[keyOf(event)]
			return !isOpen
		})
		a.batchSize = 0
		clear(a.heldBack)
	}
	return nil
}

// identifyOpen gives event the open entry that an earlier release wrote for its place.
func (a *appender) identifyOpen(event transcript.Event) {
	unidentified := eventKey{seq: event.Seq}
	if entry, found := a.open[unidentified]; found {
		delete(a.open, unidentified)
		entry.Identity = keyOf(event).identity
		a.open[keyOf(event)] = entry
	}
}

func (a *appender) addToBatch(event transcript.Event) error {
	if event.Seq > a.horizon && a.batchSize >= BatchTarget {
		if err := a.flush(0); err != nil {
			return err
		}
	}

	// The next writer starts after this event, and must still send those that were passed over.
	for key, late := range a.heldBack {
		a.open[key] = cmp.Or(a.open[key], openEvent{mark: late, Identity: key.identity})
		a.lastGap = max(a.lastGap, late.Seq)
	}
	clear(a.heldBack)

	if entry, isOpen := a.open[keyOf(event)]; isOpen && entry.Size == 0 {
		a.lastGap = event.Seq
	}

	a.batch = append(a.batch, event)
	a.batchSize += event.RoughSize()
	return nil
}

func (a *appender) isLate(event transcript.Event) bool {
	// Of a command that a person typed, some agents record only the end, and it is dated from the
	// event before. Unless it may be what made the commit, it is taken to have begun when it ended.
	typed := event.Kind == transcript.Tool && event.CallID == ""
	if typed && !strings.Contains(event.Command, "commit") {
		return max(event.Time, event.EndTime) > a.until
	}
	return event.Time > a.until
}

func (a *appender) finish() error {
	err := a.flush(openTail)
	a.stored.Open = slices.SortedFunc(maps.Values(a.open), func(a, b openEvent) int {
		return cmp.Or(cmp.Compare(a.Seq, b.Seq), cmp.Compare(a.Identity, b.Identity))
	})
	return err
}

// flush stores what is new in the batch. Running calls stay open, and so do the last tail events.
func (a *appender) flush(tail int) error {
	lines, err := a.records()
	if err != nil {
		return err
	}

	// A chunk that may be of another branch of the session has every event past its mark, for the reader to compare.
	// A gap there would look like a difference, so with one the chunk claims nothing.
	mayDiverge := !a.hasStored && a.lastGap <= a.after.Seq && (!a.goesOn() || a.hasRivals())
	repeats := false
	for i, event := range a.batch {
		repeats = repeats || (mayDiverge && a.isNew(event, lines[i]))
	}

	var next newChunk
	for i, event := range a.batch {
		key := keyOf(event)
		if a.isNew(event, lines[i]) {
			a.open[key] = openEvent{markOf(event), key.identity, len(lines[i]), a.showsUnpushed(event)}
			next.add(event.Seq, lines[i])
		} else if repeats && event.Seq > a.after.Seq {
			next.add(event.Seq, lines[i])
		}

		if !event.Running() {
			next.Reached = markOf(event)
			if i < len(a.batch)-tail && !a.open[key].Unpushed {
				delete(a.open, key)
			}
		}

		isLast := i == len(a.batch)-1
		if next.Size >= chunkTarget || (isLast && next.Size > 0) {
			if err := a.store(next, mayDiverge); err != nil {
				return err
			}
			next = newChunk{}
		}
	}

	a.batch = nil
	a.batchSize = 0
	return nil
}

// isNew reports whether the snapshot lacks an event of the batch, or has less of it than line.
func (a *appender) isNew(event transcript.Event, line []byte) bool {
	last := a.open[keyOf(event)]
	isReleased := last.Unpushed && (len(line) != last.Size || !a.showsUnpushed(event))
	return last.mark != markOf(event) || len(line) > last.Size || isReleased
}

// goesOn reports whether this transcript has the last chunk's mark, and no chunk has got further.
func (a *appender) goesOn() bool {
	chunks := a.stored.Chunks
	return len(chunks) == 0 || (chunks[len(chunks)-1].Reached == a.after && a.after.Seq >= a.horizon)
}

// newChunk is a chunk that is being filled.
type newChunk struct {
	chunk
	text   []byte
	events int
}

func (c *newChunk) add(seq int64, line []byte) {
	c.First = cmp.Or(c.First, seq)
	c.text = append(c.text, line...)
	c.Size = len(c.text)
	c.events++
}

// hasRivals reports whether the snapshot has unfinished events past the last mark that this transcript lacks.
func (a *appender) hasRivals() bool {
	for key, entry := range a.open {
		isOurs := func(event transcript.Event) bool { return keyOf(event) == key }
		if entry.Size > 0 && entry.Seq > a.after.Seq && !slices.ContainsFunc(a.batch, isOurs) {
			return true
		}
	}
	return false
}

func (a *appender) store(next newChunk, mayDiverge bool) error {
	if err := a.emit(next.text, next.events); err != nil {
		return err
	}

	if mayDiverge && !a.hasStored {
		next.After = new(a.after)
	}
	a.hasStored = true
	a.stored.Chunks = append(a.stored.Chunks, next.chunk)
	return nil
}

// records redacts the batch on every core.
func (a *appender) records() ([][]byte, error) {
	lines := make([][]byte, len(a.batch))
	return lines, parallel.Each(context.Background(), a.batch, func(i int, event transcript.Event) (err error) {
		lines[i], err = a.record(event)
		return err
	})
}
