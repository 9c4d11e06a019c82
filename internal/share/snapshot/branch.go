package snapshot

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// A session whose transcript was copied to another machine can go on in both places. These two
// branches of the session then use the same numbers for different events, in one snapshot. A writer cannot
// always tell, since it may be unable to decrypt, so the reader sorts the chunks out.

const (
	maxBranches = 32
	// maxSortedEvents bounds the memory that sorting takes.
	maxSortedEvents = 1 << 20
)

// step is what sorting needs of a record.
type step struct {
	eventKey
	time int64
}

// branch is one way in which a session went on.
type branch struct {
	// parent is the branch whose events it shares up to the mark after. The first has none.
	parent *branch
	after  mark
	// steps are those of its own chunks, by Seq.
	steps map[int64]step
}

// owners says which branch each event belongs to: the first that has it.
type owners struct {
	count    int
	of       map[eventKey]int
	branches []*branch
}

// inherits reports whether an event is in a branch's past.
func (o owners) inherits(number int, key eventKey) bool {
	limit := int64(math.MaxInt64)
	for c := o.branches[number]; c != nil; c = c.parent {
		if own, has := c.steps[key.seq]; has && key.seq <= limit {
			return own.eventKey == key
		}
		limit = min(limit, c.after.Seq)
	}
	return false
}

// isStraight reports whether each chunk goes on from the one before, so that there is nothing to sort.
func isStraight(chunks []chunk) bool {
	var reached int64
	for _, chunk := range chunks {
		if chunk.After != nil || chunk.First <= reached {
			return false
		}
		reached = max(reached, chunk.Reached.Seq)
	}
	return true
}

func (m *merger) findBranches() (owners, error) {
	if isStraight(m.session.Chunks) {
		return owners{count: 1}, nil
	}

	found := owners{of: map[eventKey]int{}, branches: []*branch{{steps: map[int64]step{}}}}
	number := 0
	for index, chunk := range m.session.Chunks {
		steps, err := m.stepsOf(index)
		if err != nil {
			return owners{}, m.inChunk(index, err)
		}

		number = found.place(chunk, steps, number)
		for _, step := range steps {
			found.branches[number].steps[step.seq] = step
			if _, owned := found.of[step.eventKey]; !owned {
				found.of[step.eventKey] = number
			}
		}

		if len(found.branches) > maxBranches {
			return owners{}, fmt.Errorf("it was continued in more ways than the limit of %d", maxBranches)
		}
		if len(found.of) > maxSortedEvents {
			return owners{}, fmt.Errorf("its chunks overlap, and have more steps than the limit of %d", maxSortedEvents)
		}
	}

	found.count = len(found.branches)
	return found, nil
}

func (m *merger) stepsOf(index int) (steps []step, err error) {
	c, err := m.newCursor(index)
	for ; err == nil && c.event.Seq != 0; err = c.advance() {
		steps = append(steps, step{keyOf(c.event), c.event.Time})
	}
	return steps, err
}

// place returns the number of the branch that a chunk extends, which may be a new one.
// previous is that of the chunk before.
func (o *owners) place(chunk chunk, steps []step, previous int) int {
	parent := o.branches[previous]
	after := mark{Seq: chunk.First - 1}
	if chunk.After != nil {
		after = *chunk.After
	} else if parent.agreesWith(steps) {
		return previous
	}

	for number, c := range o.branches {
		// Where the writer did not say what the chunk follows, any branch may do.
		if chunk.After != nil && !c.has(after) {
			continue
		}
		if c.agreesWith(steps) && (chunk.After == nil || !c.interleaves(steps, after.Seq)) {
			return number
		}
		if chunk.After != nil {
			parent = c
		}
	}

	o.branches = append(o.branches, &branch{parent: parent, after: after, steps: map[int64]step{}})
	return len(o.branches) - 1
}

func (c *branch) has(at mark) bool {
	step, found := c.steps[at.Seq]
	return at == c.after || (found && step.time == at.Time)
}

// agreesWith reports whether no step's place holds another event.
func (c *branch) agreesWith(steps []step) bool {
	return !slices.ContainsFunc(steps, func(theirs step) bool {
		ours, taken := c.steps[theirs.seq]
		return taken && ours.identity != theirs.identity
	})
}

// interleaves reports whether, past a Seq, either side goes by an event that only the other has.
// Numbers have gaps, so two branches need not claim the same one.
func (c *branch) interleaves(steps []step, after int64) bool {
	var end int64
	for seq := range c.steps {
		end = max(end, seq)
	}
	end = min(end, steps[len(steps)-1].seq)

	var ours, theirs []int64
	for _, seq := range slices.Sorted(maps.Keys(c.steps)) {
		if after < seq && seq <= end {
			ours = append(ours, seq)
		}
	}
	for _, step := range steps {
		if after < step.seq && step.seq <= end {
			theirs = append(theirs, step.seq)
		}
	}
	return !slices.Equal(ours, theirs)
}
