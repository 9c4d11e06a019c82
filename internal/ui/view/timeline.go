package view

import (
	"context"

	"provenance/internal/privacy"
	"provenance/resolver"
	"provenance/sessionstore"
)

// Timeline is a tree of sessions, with a lane for each.
type Timeline struct {
	Root  sessionstore.Session
	Lanes []Lane
	Ticks []Tick
	// Width is the least number of pixels in which no two pins touch.
	Width int
	// Hidden counts the sessions for which there was no room.
	Hidden int
}

// Lane is one session of a timeline.
type Lane struct {
	Member
	// Pins stand for the marked steps, in several Rows if they would crowd each other. Dots stand for the others.
	Pins []Pin
	Rows int
	Dots []float64
	// Left and Right are how much of the timeline, in percent, lies before and after the session.
	Left, Right float64

	// Steps are those that the page has room for, if it holds the transcripts.
	Steps []Step
	// Total counts all the session's events, and After those that follow the last of the Steps.
	Total, After int
	// Problem is why the transcript could not be read to its end.
	Problem string
	IsOpen  bool
}

// Overview returns the timeline of a whole tree, without the text of its steps.
func (r Reader) Overview(ctx context.Context, tree resolver.Tree, spotlight Spotlight) (Timeline, error) {
	members, err := r.membersOf(ctx, tree)
	if err != nil {
		return Timeline{}, err
	}

	outlines := r.outlinesOf(ctx, tree, members, spotlight.Flags)
	return r.timelineOf(ctx, tree, outlines, spotlight), ctx.Err()
}

func (r Reader) timelineOf(ctx context.Context, tree resolver.Tree, outlines []outline, spotlight Spotlight) Timeline {
	timeline := Timeline{Root: tree.Root}
	for _, session := range spotlight.fewOf(outlines) {
		lane := Lane{Member: session.Member, Problem: session.problem, IsOpen: session.Session.ID == spotlight.SessionID}
		for _, step := range session.steps {
			lane.Steps = append(lane.Steps, step.Step)
		}
		timeline.Lanes = append(timeline.Lanes, lane)
	}
	timeline.Hidden = len(outlines) - len(timeline.Lanes)
	timeline.draw()

	// Redaction is slow, so it waits until the drawing has chosen the few steps that are shown.
	for i, lane := range timeline.Lanes {
		timeline.Lanes[i].Steps = nil
		for j, pin := range lane.Pins {
			lane.Pins[j].Step.Event = r.Gate.Event(ctx, tree, pin.Step.Event)
		}
	}
	r.redactNames(ctx, &timeline)
	return timeline
}

// fewOf keeps the first sessions of a large tree, those in the spotlight, and those that are damaged.
func (s Spotlight) fewOf(outlines []outline) (kept []outline) {
	const most = 16

	isLit := map[string]bool{s.SessionID: true}
	for key := range s.Flags {
		isLit[key.SessionID] = true
	}

	for i, session := range outlines {
		if i < most || isLit[session.Session.ID] || session.problem != "" {
			kept = append(kept, session)
		}
	}
	return kept
}

// redactNames redacts all of a timeline but its events.
func (r Reader) redactNames(ctx context.Context, timeline *Timeline) {
	timeline.Root = privacy.Redacted(ctx, r.Gate, timeline.Root)
	for i, lane := range timeline.Lanes {
		timeline.Lanes[i].Session = privacy.Redacted(ctx, r.Gate, lane.Session)
		for j := range lane.Steps {
			lane.Steps[j].Session = &timeline.Lanes[i].Session
		}
		timeline.Lanes[i].Problem = privacy.Redacted(ctx, r.Gate, lane.Problem)
	}
}
