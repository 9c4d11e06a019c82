package snapshot

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"provenance/transcript"
)

const (
	// maxHeldBytes bounds the chunks that a merge holds at once.
	maxHeldBytes = 256 << 20
	// minChunkCost thereby also bounds their number.
	minChunkCost = 256 << 10
)

// ReadFunc returns the text of one of a snapshot's files, which may have at most limit bytes.
type ReadFunc func(name string, limit int) ([]byte, error)

// Events yields the events of a stored session. If it has several branches, each comes whole, after the one before.
func Events(session *Progress, read ReadFunc) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		m := merger{session: session, read: read}
		if err := m.run(func(event transcript.Event) bool { return yield(event, nil) }); err != nil {
			yield(transcript.Event{}, fmt.Errorf("read snapshot: %w", err))
		}
	}
}

// merger reads a session's chunks, each of which is in rising Seq, as one stream.
type merger struct {
	session *Progress
	read    ReadFunc

	// waiting are the chunks not yet opened, by their first Seq; cursors are the open ones, oldest first.
	waiting []int
	cursors []*cursor
	held    int
}

type cursor struct {
	index, cost int
	rest        []byte
	event       transcript.Event
}

func (m *merger) run(yield func(transcript.Event) bool) error {
	owners, err := m.findBranches()
	if err != nil {
		return err
	}

	var lastSeq int64
	for number := range owners.count {
		var sharedPrompt transcript.Event
		started := false

		for event, err := range m.events() {
			if err != nil {
				return err
			}

			key := keyOf(event)
			if owners.of[key] != number {
				if !started && event.Kind == transcript.Prompt && owners.inherits(number, key) {
					sharedPrompt = event
				}
				continue
			}

			events := []transcript.Event{event}
			if number > 0 && !started {
				events = append(introduce(event, sharedPrompt), event)
			}
			started = true

			for _, event := range events {
				// A later branch's own numbers are taken.
				if number > 0 || event.Seq <= lastSeq {
					event.Seq = lastSeq + 1
				}
				lastSeq = event.Seq
				if !yield(event) {
					return nil
				}
			}
		}
	}
	return nil
}

// introduce returns what comes before the first event of a later branch. If that parted from the
// others in the middle of a request, the request is repeated, or its work would seem to answer theirs.
func introduce(first, sharedPrompt transcript.Event) []transcript.Event {
	events := []transcript.Event{{
		Kind: transcript.Note, Time: first.Time,
		Text: "What follows is another continuation of this session, from a copy of its transcript.",
	}}
	if first.Kind != transcript.Prompt && sharedPrompt.Seq != 0 {
		sharedPrompt.Copied = true
		events = append(events, sharedPrompt)
	}
	return events
}

// events yields the best record of every event, by Seq. Events of different branches may share a Seq.
func (m *merger) events() iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		chunks := m.session.Chunks
		for i := range chunks {
			m.waiting = append(m.waiting, i)
		}
		slices.SortStableFunc(m.waiting, func(a, b int) int { return cmp.Compare(chunks[a].First, chunks[b].First) })

		for len(m.waiting)+len(m.cursors) > 0 {
			events, err := m.next()
			if err != nil {
				yield(transcript.Event{}, err)
				return
			}
			for _, event := range events {
				if !yield(event, nil) {
					return
				}
			}
		}
	}
}

// next returns the events at the lowest Seq that is left.
func (m *merger) next() (events []transcript.Event, err error) {
	seq := int64(math.MaxInt64)
	for _, c := range m.cursors {
		seq = min(seq, c.event.Seq)
	}
	for ; len(m.waiting) > 0 && m.session.Chunks[m.waiting[0]].First <= seq; m.waiting = m.waiting[1:] {
		if err := m.open(m.waiting[0]); err != nil {
			return nil, m.inChunk(m.waiting[0], err)
		}
		seq = m.session.Chunks[m.waiting[0]].First
	}

	for _, c := range m.cursors {
		if c.event.Seq != seq {
			continue
		}
		events = withRecord(events, c.event)

		if err := c.advance(); err != nil {
			return nil, m.inChunk(c.index, err)
		}
		if c.event.Seq == 0 {
			m.held -= c.cost
		}
	}

	m.cursors = slices.DeleteFunc(m.cursors, func(c *cursor) bool { return c.event.Seq == 0 })
	return events, nil
}

// withRecord adds a record to the events that have its Seq. It replaces an earlier record of the same event.
func withRecord(events []transcript.Event, record transcript.Event) []transcript.Event {
	at := slices.IndexFunc(events, func(earlier transcript.Event) bool { return keyOf(earlier) == keyOf(record) })
	if at < 0 {
		return append(events, record)
	}

	// A machine that is behind may still have the call without its result.
	if !record.Running() || events[at].Running() {
		events[at] = record
	}
	return events
}

func (m *merger) inChunk(index int, err error) error {
	return fmt.Errorf("chunk %s: %w", chunkName(m.session.ID, index), err)
}

var errOverlap = fmt.Errorf("chunks overlap by more than the limit of %d MiB", maxHeldBytes>>20)

func (m *merger) open(index int) error {
	cost := max(m.session.Chunks[index].Size, minChunkCost)
	m.held += cost
	if m.held > maxHeldBytes {
		return errOverlap
	}

	c, err := m.newCursor(index)
	if err != nil {
		return err
	}
	c.cost = cost

	at, _ := slices.BinarySearchFunc(m.cursors, index, func(c *cursor, index int) int { return c.index - index })
	m.cursors = slices.Insert(m.cursors, at, c)
	return nil
}

// newCursor reads a chunk, and stands on its first record.
func (m *merger) newCursor(index int) (*cursor, error) {
	chunk := m.session.Chunks[index]
	text, err := m.read(chunkName(m.session.ID, index), chunk.Size)
	if err != nil {
		return nil, err
	}
	if len(text) != chunk.Size {
		return nil, fmt.Errorf("it has %d bytes, not the manifest's %d", len(text), chunk.Size)
	}

	c := &cursor{index: index, rest: text}
	if err := c.advance(); err != nil {
		return nil, err
	}
	if c.event.Seq != chunk.First || chunk.First == 0 {
		return nil, fmt.Errorf("it starts at step %d, not the manifest's %d", c.event.Seq, chunk.First)
	}
	return c, nil
}

// maxSeq leaves room to number the events of later branches.
const maxSeq = 1 << 62

// advance decodes the next record. After the last, event is zero.
func (c *cursor) advance() error {
	previous := c.event.Seq
	c.event = transcript.Event{}
	if len(c.rest) == 0 {
		return nil
	}

	var line []byte
	line, c.rest, _ = bytes.Cut(c.rest, []byte("\n"))
	if err := json.Unmarshal(line, &c.event); err != nil {
		return fmt.Errorf("after step %d: %.200w", previous, err)
	}
	if c.event.Seq <= previous || c.event.Seq > maxSeq {
		return fmt.Errorf("step %d cannot follow step %d", c.event.Seq, previous)
	}
	return nil
}
