package view

import (
	"cmp"
	"context"
	"math"
	"slices"

	"provenance/resolver"
)

// The limits of a page that holds transcripts.
const (
	maxTrees = 8
	maxSteps = 2000
)

// Transcripts are the timelines of a report that stands alone, with the steps that it has room for.
type Transcripts struct {
	Timelines []Timeline
	// MoreTrees counts those for which there was no room.
	MoreTrees int
	// Shown has the steps that can be linked to.
	Shown map[StepKey]bool
}

// Transcripts reads the trees in a spotlight.
func (r Reader) Transcripts(ctx context.Context, spotlight Spotlight) (Transcripts, error) {
	trees := spotlight.Trees[:min(len(spotlight.Trees), maxTrees)]
	all := Transcripts{MoreTrees: len(spotlight.Trees) - len(trees), Shown: map[StepKey]bool{}}

	for _, tree := range trees {
		members, err := r.membersOf(ctx, tree)
		if err != nil {
			return Transcripts{}, err
		}
		for _, key := range r.chooseSteps(ctx, tree, members, spotlight.Flags, maxSteps/len(trees)) {
			all.Shown[key] = true
		}

		timeline := Timeline{Root: tree.Root}
		for _, member := range members {
			lane := r.laneOf(ctx, tree, member, spotlight.Flags, all.Shown)
			lane.IsOpen = len(members) == 1 || member.Session.ID == spotlight.SessionID

			if len(lane.Steps) == 0 && lane.Total > 0 {
				timeline.Hidden++
			} else {
				timeline.Lanes = append(timeline.Lanes, lane)
			}
		}

		timeline.draw()
		r.redactNames(ctx, &timeline)
		all.Timelines = append(all.Timelines, timeline)
	}
	return all, ctx.Err()
}

// laneOf reads the steps of a session that are shown, and counts those between them.
func (r Reader) laneOf(
	ctx context.Context, tree resolver.Tree, member Member, flags map[StepKey]Flag, shown map[StepKey]bool,
) Lane {
	lane := Lane{Member: member}
	for event, err := range r.Gate.StoreOf(tree).Events(ctx, member.Session.ID) {
		if err != nil {
			lane.Problem = err.Error()
			break
		}

		lane.Total++
		key := StepKey{member.Session.ID, event.Seq}
		if !shown[key] {
			lane.After++
			continue
		}

		step := r.stepOf(event, flags[key])
		step.Event = r.Gate.Event(ctx, tree, event)
		step.Skipped = lane.After
		lane.Steps = append(lane.Steps, step)
		lane.After = 0
	}
	return lane
}

// chooseSteps returns at most limit events: the flagged ones, each session's first, and then those
// nearest in time to a flagged one, or else to the end. It holds no text, however long the transcripts are.
func (r Reader) chooseSteps(
	ctx context.Context, tree resolver.Tree, members []Member, flags map[StepKey]Flag, limit int,
) (chosen []StepKey) {
	// These distances put a step before all that are merely near.
	const (
		ofFlagged = -2
		ofFirst   = -1
	)

	type candidate struct {
		StepKey
		time, distance int64
	}
	var all []candidate
	var centers []int64
	var end int64

	for _, member := range members {
		distance := int64(ofFirst)
		for event, err := range r.Gate.StoreOf(tree).Events(ctx, member.Session.ID) {
			if err != nil {
				break // the second reading reports it
			}

			key := StepKey{member.Session.ID, event.Seq}
			if _, isFlagged := flags[key]; isFlagged {
				centers = append(centers, event.Time)
				distance = ofFlagged
			}
			all = append(all, candidate{key, event.Time, distance})
			end = max(end, event.Time)
			distance = math.MaxInt64
		}
	}

	if len(centers) == 0 {
		centers = []int64{end}
	}
	for i, c := range all {
		for _, center := range centers {
			all[i].distance = min(all[i].distance, max(center-c.time, c.time-center))
		}
	}

	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	for _, c := range all[:min(len(all), limit)] {
		chosen = append(chosen, c.StepKey)
	}
	return chosen
}
