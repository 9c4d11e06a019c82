package share

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"provenance/transcript"
)

const (
	// maxHeldBytes bounds the chunks and events that a merge holds at once.
	maxHeldBytes = 256 << 20
	// minChunkCost thereby also bounds their number.
	minChunkCost = 256 << 10
)

// merger reads a session's chunks, each of which is in rising Seq, as one stream.
type merger struct {
	session *progress
	read    func(name string, limit int) ([]byte, error)

	// waiting are the chunks not yet opened, by their first Seq; cursors are the open ones, oldest first.
	waiting []int
	cursors []*cursor
	held    int
	// displaced are events whose places a copy of the session filled with others.
	displaced []transcript.Event
}

type cursor struct {
	index, cost int
	rest        []byte
	event       transcript.Event
}

func (m *merger) run(yield func(transcript.Event) bool) error {
	for i := range m.session.Chunks {
		m.waiting = append(m.waiting, i)
	}
	slices.SortStableFunc(m.waiting, func(a, b int) int { return cmp.Compare(m.session.Chunks[a].First, m.session.Chunks[b].First) })
	var seq int64
	for len(m.waiting)+len(m.cursors) > 0 {
		event, err := m.next()
		if err != nil || !yield(event) {
			return err
		}
		seq = event.Seq
	}
	if len(m.displaced) > 0 {
		note := transcript.Event{Kind: transcript.Note, Time: m.displaced[0].Time, Text: "What follows is from another continuation of this session, which was shared earlier."}
		for _, event := range slices.Insert(m.displaced, 0, note) {
			seq++
			if event.Seq = seq; !yield(event) {
				break
			}
		}
	}
	return nil
}

// next returns the record that wins at the lowest Seq that is left.
func (m *merger) next() (winner transcript.Event, err error) {
	seq := int64(math.MaxInt64)
	for _, c := range m.cursors {
		seq = min(seq, c.event.Seq)
	}
	for ; len(m.waiting) > 0 && m.session.Chunks[m.waiting[0]].First <= seq; m.waiting = m.waiting[1:] {
		if err := m.open(m.waiting[0]); err != nil {
			return winner, fmt.Errorf("chunk %s: %w", chunkName(m.session.ID, m.waiting[0]), err)
		}
		seq = m.session.Chunks[m.waiting[0]].First
	}
	var rivals []transcript.Event
	for _, c := range m.cursors {
		if c.event.Seq != seq {
			continue
		}
		event := c.event
		if at := slices.IndexFunc(rivals, func(earlier transcript.Event) bool { return isSameEvent(earlier, event) }); at >= 0 {
			// A machine that is behind may still have the call without its result.
			if event.Running() && !rivals[at].Running() {
				event = rivals[at]
			}
			rivals = slices.Delete(rivals, at, at+1)
		}
		rivals = append(rivals, event)
		if err := c.advance(); err != nil {
			return winner, fmt.Errorf("chunk %s: %w", chunkName(m.session.ID, c.index), err)
		}
		if c.event.Seq == 0 {
			m.held -= c.cost
		}
	}
	m.cursors = slices.DeleteFunc(m.cursors, func(c *cursor) bool { return c.event.Seq == 0 })
	for _, event := range rivals[:len(rivals)-1] {
		m.displaced, m.held = append(m.displaced, event), m.held+roughSize(event)
	}
	if m.held > maxHeldBytes {
		return winner, errOverlap
	}
	return rivals[len(rivals)-1], nil
}

var errOverlap = fmt.Errorf("chunks overlap by more than the limit of %d MiB", maxHeldBytes>>20)

// isSameEvent compares two records with one Seq. A call's time may move until it starts to run.
func isSameEvent(a, b transcript.Event) bool {
	return a.Kind == b.Kind && a.CallID == b.CallID && (a.Time == b.Time || a.CallID != "")
}

func (m *merger) open(index int) error {
	chunk := m.session.Chunks[index]
	c := &cursor{index: index, cost: max(chunk.Size, minChunkCost)}
	if m.held += c.cost; m.held > maxHeldBytes {
		return errOverlap
	}
	var err error
	if c.rest, err = m.read(chunkName(m.session.ID, index), chunk.Size); err != nil {
		return err
	}
	if len(c.rest) != chunk.Size {
		return fmt.Errorf("it has %d bytes, not the manifest's %d", len(c.rest), chunk.Size)
	}
	if err := c.advance(); err != nil {
		return err
	}
	if c.event.Seq != chunk.First || chunk.First == 0 {
		return fmt.Errorf("it starts at step %d, not the manifest's %d", c.event.Seq, chunk.First)
	}
	at, _ := slices.BinarySearchFunc(m.cursors, index, func(c *cursor, index int) int { return cmp.Compare(c.index, index) })
	m.cursors = slices.Insert(m.cursors, at, c)
	return nil
}

// maxSeq leaves room to number displaced events.
const maxSeq = 1 << 62

// advance decodes the next record. After the last, event is zero.
func (c *cursor) advance() error {
	previous := c.event.Seq
	if c.event = (transcript.Event{}); len(c.rest) == 0 {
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
