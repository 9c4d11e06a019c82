package codex

import (
	"cmp"
	"strings"

	"provenance/agent/internal/jsonl"
)

// copyingTime is how long, in milliseconds, a fork is taken to copy history that has no turn ids.
const copyingTime = 1000

// position follows the lines of a rollout, and knows the real time of each and whether it is inherited.
type position struct {
	header header
	// lines counts from the header. For a fork, it goes on from its source's.
	lines  int64
	time   int64
	copied bool
	// opened is when the file was begun. Some releases stamp every copied line with about that time.
	opened int64
	// turn is the latest turn's id, if it is of the kind that sorts by time.
	turn string
}

func (p *position) seq() int64 { return int64(p.header.Base.End) + p.lines }

func (p *position) advance(line *jsonl.Line[entry]) {
	if !line.Joined {
		p.lines++
	}

	e := &line.Value
	written := int64(e.Timestamp)
	if _, sortsByTime := timeInID(e.Payload.TurnID); sortsByTime {
		p.turn = strings.ToLower(e.Payload.TurnID)
	}

	isBackdated := written != 0 && written < int64(p.header.Timestamp)
	isOlderTurn := p.turn != "" && p.turn < p.header.ID
	switch {
	case p.lines == 1:
		p.opened = written
		p.time = int64(p.header.Timestamp)
	case p.header.OwnHistoryStart > 0:
		p.copied = p.seq() <= p.header.OwnHistoryStart
	case p.lines == 2:
		p.copied = p.header.ForkedFrom != "" && (e.Type == "session_meta" || isBackdated || isOlderTurn)
	case p.copied:
		// Older releases do not say where the copy ends. The thread's own turns have later ids than it has.
		p.copied = isOlderTurn || (p.turn == "" && written-p.opened < copyingTime)
	}

	// Such a line has the time of its copying. Only its metadata may have the time at which it was first written.
	if p.copied && !isBackdated {
		written = int64(e.Payload.Metadata.CreateTime * 1000)
	}
	p.time = cmp.Or(written, p.time)
}
