package report

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"provenance/internal/activity"
	"provenance/internal/privacy"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// mark is a kind of step on the timeline, and its class in the style sheet. Other steps have none.
type mark string

const (
	markPrompt  mark = "prompt"
	markEdit    mark = "edit"
	markSuspect mark = "suspect"
	markPassed  mark = "passed"
	markFailed  mark = "failed"
	markCommit  mark = "commit"
)

// flag is what a report says of a step.
type flag struct {
	mark mark
	text string
}

// timeline is a tree of sessions as a page shows it. It is redacted.
type timeline struct {
	Root  sessionstore.Session
	Lanes []lane
	Ticks []tick
	// Hidden counts the sessions for which there was no room.
	Hidden int
}

type tick struct {
	X     float64
	Label string
}

func (d Document) newTimeline(ctx context.Context, tree resolver.Tree, flags map[stepKey]flag, limit int, gate *privacy.Gate) (timeline, error) {
	lanes, err := lanesOf(ctx, tree)
	if err != nil {
		return timeline{}, err
	}
	t := timeline{Root: privacy.Redacted(ctx, gate, tree.Root)}
	chosen := chooseSteps(ctx, tree.Store, lanes, flags, limit)
	for _, lane := range lanes {
		for event, err := range tree.Store.Events(ctx, lane.Session.ID) {
			if err != nil {
				lane.Problem = privacy.Redacted(ctx, gate, err.Error())
				break
			}
			lane.Total++
			key := stepKey{lane.Session.ID, event.Seq}
			if !chosen[key] {
				lane.After++
				continue
			}
			next := step{Event: abridgeEvent(gate.Event(ctx, tree, event)), Skipped: lane.After, Mark: cmp.Or(flags[key].mark, markOf(event, d.Rules)), Flag: flags[key].text}
			lane.Steps, lane.After = append(lane.Steps, next), 0
		}
		if len(lane.Steps) == 0 && lane.Total > 0 {
			t.Hidden++
			continue
		}
		lane.Session = privacy.Redacted(ctx, gate, lane.Session)
		t.Lanes = append(t.Lanes, lane)
	}
	t.place()
	return t, ctx.Err()
}

func markOf(event transcript.Event, rules activity.Rules) mark {
	check, _ := rules.Check(event)
	switch {
	case event.Asks():
		return markPrompt
	case check.Outcome == activity.Failed:
		return markFailed
	case check.Outcome == activity.Passed:
		return markPassed
	case len(event.Edits) > 0 && !event.Failed:
		return markEdit
	}
	return ""
}

// abridgeEvent leaves the edits whole, since they can be cut only once they are diffs.
func abridgeEvent(event transcript.Event) transcript.Event {
	for _, text := range []*string{&event.Command, &event.Input, &event.Output} {
		*text = strings.Join(abridge(linesOf(*text), 80), "\n")
	}
	const longestText = 16_000
	event.Text = beginning(event.Text, longestText)
	return event
}

// place spreads the steps in the order of time. Pauses shrink, or one night would crowd out the work.
func (t *timeline) place() {
	places, marked := map[int64]float64{}, map[int64]bool{}
	for _, lane := range t.Lanes {
		for _, step := range lane.Steps {
			places[step.Time], marked[step.Time] = 0, marked[step.Time] || step.Mark != ""
		}
	}
	times := slices.Sorted(maps.Keys(places))
	length := 0.0
	for i := 1; i < len(times); i++ {
		length += 2 + math.Log1p(max(0, float64(times[i]-times[i-1])/1000))
		if marked[times[i-1]] || marked[times[i]] {
			length += float64(len(times)) / 10 // a mark needs its width, however many other steps there are
		}
		places[times[i]] = length
	}
	at := func(time int64) float64 { return math.Round(10_000*places[time]/max(length, 1)) / 100 }
	for _, lane := range t.Lanes {
		for i := range lane.Steps {
			lane.Steps[i].X = at(lane.Steps[i].Time)
		}
	}
	if len(times) == 0 {
		return
	}
	layout := time.TimeOnly
	if time.Duration(times[len(times)-1]-times[0])*time.Millisecond > 12*time.Hour {
		layout = "Jan 2 15:04"
	}
	for _, moment := range times {
		if x := at(moment); len(t.Ticks) == 0 || x == 100 || x-t.Ticks[len(t.Ticks)-1].X >= 22 && x < 82 {
			t.Ticks = append(t.Ticks, tick{x, time.UnixMilli(moment).Format(layout)})
		}
	}
}

// Span returns where a lane starts, and how much of the timeline follows its end.
func (l lane) Span() (span struct{ Left, Right float64 }) {
	span.Left, span.Right = 100, 100
	for _, step := range l.Steps {
		span.Left, span.Right = min(span.Left, step.X), min(span.Right, 100-step.X)
	}
	return span
}
