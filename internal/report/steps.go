package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// stepKey names an event of a tree.
type stepKey struct {
	session string
	seq     int64
}

// lane is a session with those of its events that a page has room for.
type lane struct {
	Session sessionstore.Session
	Depth   int
	Steps   []step
	// Total counts all its events, and After those that follow the last of the Steps.
	Total, After int
	Problem      string
	Open         bool
}

type step struct {
	transcript.Event
	// Skipped counts the events that were left out just before this one.
	Skipped int
	// Mark is what the timeline draws, and Flag what the report says of this very step.
	Mark mark
	Flag string
	// X is the place on the timeline, in percent.
	X float64
}

// lanesOf returns a tree's sessions, each followed by its subagents, as yet without steps.
func lanesOf(ctx context.Context, tree resolver.Tree) ([]lane, error) {
	sessions, err := tree.Store.Tree(ctx, tree.Root.ID)
	known, children := map[string]bool{}, map[string][]sessionstore.Session{}
	for _, session := range sessions {
		known[session.ID] = true
	}
	for _, session := range sessions {
		if !known[session.ParentID] && session.ID != tree.Root.ID {
			session.ParentID = tree.Root.ID // its parent's transcript is gone
		}
		children[session.ParentID] = append(children[session.ParentID], session)
	}
	var lanes []lane
	var descend func(parent string, depth int)
	descend = func(parent string, depth int) {
		for _, session := range children[parent] {
			lanes = append(lanes, lane{Session: session, Depth: depth})
			descend(session.ID, depth+1)
		}
	}
	descend("", 0)
	return lanes, err
}

// chooseSteps picks at most limit events: the flagged ones, each session's first, and then those
// nearest in time to a flagged one, or else to the end. It holds no text, however long the transcripts are.
func chooseSteps(ctx context.Context, store *sessionstore.Store, lanes []lane, flags map[stepKey]flag, limit int) map[stepKey]bool {
	type candidate struct {
		stepKey
		time, distance int64
	}
	var all []candidate
	var centers []int64
	var end int64
	for _, lane := range lanes {
		distance := int64(-1)
		for event, err := range store.Events(ctx, lane.Session.ID) {
			if err != nil {
				break // the second reading reports it
			}
			key := stepKey{lane.Session.ID, event.Seq}
			if _, flagged := flags[key]; flagged {
				centers, distance = append(centers, event.Time), -2
			}
			all, end = append(all, candidate{key, event.Time, distance}), max(end, event.Time)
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
	chosen := map[stepKey]bool{}
	for _, c := range all[:min(len(all), limit)] {
		chosen[c.stepKey] = true
	}
	return chosen
}
