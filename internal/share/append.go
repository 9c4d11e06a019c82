package share

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"provenance/internal/redact"
	"provenance/transcript"
)

const (
	// chunkTarget is small so that a large push has over 100 objects. A remote then keeps its pack,
	// and does not search the chunks for deltas at every fetch, which takes ten times as long.
	chunkTarget = 64 << 10
	// batchTarget is how much is redacted at once.
	batchTarget = 1 << 20
	// openTail is how many of a session's last events stay open. An agent that keeps rows, not
	// lines, goes on writing a reply's text and usage.
	openTail = 8
)

// appender is given a session's events in order, and makes chunks of those that are not yet stored.
type appender struct {
	stored   *progress
	redactor *redact.Redactor
	until    int64
	emit     func(text []byte, events int) error

	reached map[mark]bool
	// horizon is the highest Seq in reached. Before it, a mark may yet show the batch to be stored.
	horizon int64
	open    map[int64]openEvent

	batch     []transcript.Event
	batchSize int
	// heldBack are the events since the last in the batch, all of which began too late.
	heldBack []mark
}

func newAppender(stored *progress, redactor *redact.Redactor, until int64, emit func([]byte, int) error) *appender {
	a := &appender{stored: stored, redactor: redactor, until: until, emit: emit, reached: map[mark]bool{}, open: map[int64]openEvent{}}
	for _, chunk := range stored.Chunks {
		a.reached[chunk.Reached], a.horizon = true, max(a.horizon, chunk.Reached.Seq)
	}
	for _, event := range stored.Open {
		a.open[event.Seq] = event
	}
	return a
}

func markOf(event transcript.Event) mark { return mark{event.Seq, event.Time} }

func (a *appender) add(event transcript.Event) error {
	if a.isLate(event) {
		a.heldBack = append(a.heldBack, markOf(event))
	} else {
		if event.Seq > a.horizon && a.batchSize >= batchTarget {
			if err := a.flush(0); err != nil {
				return err
			}
		}
		for _, late := range a.heldBack {
			a.open[late.Seq] = cmp.Or(a.open[late.Seq], openEvent{mark: late})
		}
		a.batch, a.batchSize, a.heldBack = append(a.batch, event), a.batchSize+roughSize(event), nil
	}
	if a.reached[markOf(event)] {
		a.batch = slices.DeleteFunc(a.batch, func(event transcript.Event) bool { return a.open[event.Seq].Seq == 0 })
		a.batchSize, a.heldBack = 0, nil
	}
	return nil
}

func (a *appender) isLate(event transcript.Event) bool {
	// Of a command that a person typed, some agents record only the end, and it is dated from the
	// event before. Unless it may be what made the commit, it is taken to have begun when it ended.
	typed := event.Kind == transcript.Tool && event.CallID == ""
	return event.Time > a.until || typed && event.EndTime > a.until && !strings.Contains(event.Command, "commit")
}

func roughSize(event transcript.Event) int {
	size := 200 + len(event.Text) + len(event.Command) + len(event.Input) + len(event.Output)
	for _, edit := range event.Edits {
		size += len(edit.Old) + len(edit.New)
	}
	return size
}

func (a *appender) finish() error {
	err := a.flush(openTail)
	a.stored.Open = slices.SortedFunc(maps.Values(a.open), func(a, b openEvent) int { return cmp.Compare(a.Seq, b.Seq) })
	return err
}

// flush stores what is new in the batch. Running calls stay open, and so do the last tail events.
func (a *appender) flush(tail int) error {
	lines, err := a.records()
	if err != nil {
		return err
	}
	var text []byte
	var next chunk
	count := 0
	for i, event := range a.batch {
		last := a.open[event.Seq]
		if last.mark != markOf(event) || len(lines[i]) > last.Size {
			last = openEvent{markOf(event), len(lines[i])}
			text, count, next.First = append(text, lines[i]...), count+1, cmp.Or(next.First, event.Seq)
		}
		if a.open[event.Seq] = last; !event.Running() {
			next.Reached = markOf(event)
			if i < len(a.batch)-tail {
				delete(a.open, event.Seq)
			}
		}
		if next.Size = len(text); next.Size >= chunkTarget || next.Size > 0 && i == len(a.batch)-1 {
			if err := a.emit(text, count); err != nil {
				return err
			}
			a.stored.Chunks = append(a.stored.Chunks, next)
			text, next, count = nil, chunk{}, 0
		}
	}
	a.batch, a.batchSize = nil, 0
	return nil
}

// records redacts the batch on every core.
func (a *appender) records() ([][]byte, error) {
	lines := make([][]byte, len(a.batch))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for from := 0; from < len(a.batch); from += 8 {
		workers.Go(func() (err error) {
			for i := from; i < min(from+8, len(a.batch)) && err == nil; i++ {
				lines[i], err = record(a.redactor, a.batch[i])
			}
			return err
		})
	}
	return lines, workers.Wait()
}
