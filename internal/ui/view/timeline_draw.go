package view

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"
)

// A timeline has a fixed number of columns, and a row of a lane has one pin in each. So the marks
// of a session of any length stay apart.
const (
	columns   = 48
	pinPixels = 18
	// labelColumns is how many columns the text of a flag covers.
	labelColumns = 4
)

// Pin stands for one or more marked steps that are close in time. Step is the most telling of them.
type Pin struct {
	Step  Step
	Count int
	// X is the place on the timeline, in percent.
	X   float64
	Row int
	// Label is the step's flag, where there is room for it.
	Label string

	column int
}

// Tick is a time under the timeline.
type Tick struct {
	X     float64
	Label string
}

// percentAt returns a column's place on the timeline, to two decimals.
func percentAt(column int) float64 { return math.Round(10_000*float64(column)/(columns-1)) / 100 }

// draw gives the lanes their pins.
func (t *Timeline) draw() {
	columnAt := t.spread()

	closest := columns - 1
	for i := range t.Lanes {
		lane := &t.Lanes[i]
		lane.draw(columnAt)

		for j := 1; j < len(lane.Pins); j++ {
			if gap := lane.Pins[j].column - lane.Pins[j-1].column; gap > 0 {
				closest = min(closest, gap)
			}
		}
	}

	// The two closest pins must be a pin's width apart.
	t.Width = pinPixels * (columns - 1) / closest
	t.Ticks = ticksOf(columnAt)
}

// spread gives the time of each step its column. Pauses shrink, or one night would crowd out the work.
func (t *Timeline) spread() map[int64]int {
	isMarked := map[int64]bool{}
	for _, lane := range t.Lanes {
		for _, step := range lane.Steps {
			isMarked[step.Time] = isMarked[step.Time] || step.Mark != ""
		}
	}

	times := slices.Sorted(maps.Keys(isMarked))
	places := make([]float64, len(times))
	for i := 1; i < len(times); i++ {
		const leastGap = 2
		pauseSeconds := float64(times[i]-times[i-1]) / 1000
		places[i] = places[i-1] + leastGap + math.Log1p(max(0, pauseSeconds))

		if isMarked[times[i-1]] || isMarked[times[i]] {
			places[i] += float64(len(times)) / 10 // a mark needs its width, however many other steps there are
		}
	}

	columnAt := map[int64]int{}
	for i, moment := range times {
		columnAt[moment] = int(math.Round((columns - 1) * places[i] / max(places[len(places)-1], 1)))
	}
	return columnAt
}

func (l *Lane) draw(columnAt map[int64]int) {
	l.Left = 100
	l.Right = 100
	marksInColumn := map[int]int{}
	isCrowded := false
	dots := map[float64]bool{}
	for _, step := range l.Steps {
		column := columnAt[step.Time]
		x := percentAt(column)
		l.Left = min(l.Left, x)
		l.Right = min(l.Right, 100-x)

		if step.Mark == "" {
			dots[x] = true
		} else {
			marksInColumn[column]++
			isCrowded = isCrowded || marksInColumn[column] > 1
		}
	}

	// In a crowded lane, dots would only blur the pins.
	if isCrowded {
		l.Rows = 3
	} else {
		l.Rows = 1
		l.Dots = slices.Sorted(maps.Keys(dots))
	}

	for _, step := range l.Steps {
		if step.Mark != "" {
			l.pin(step, columnAt[step.Time])
		}
	}
	slices.SortStableFunc(l.Pins, func(a, b Pin) int { return cmp.Compare(a.column, b.column) })
	l.label()
}

// pin adds a step to the pin in its place, or gives it one.
func (l *Lane) pin(step Step, column int) {
	row := min(step.Mark.row(), l.Rows-1)
	i := slices.IndexFunc(l.Pins, func(pin Pin) bool { return pin.column == column && pin.Row == row })
	if i < 0 {
		l.Pins = append(l.Pins, Pin{Step: step, Count: 1, X: percentAt(column), Row: row, column: column})
		return
	}

	l.Pins[i].Count++
	if step.Mark.weight() > l.Pins[i].Step.Mark.weight() {
		l.Pins[i].Step = step
	}
}

// label writes the flags that do not run into each other. That of a suspect stands below its pin, and so always fits.
func (l *Lane) label() {
	free := 0
	for i, pin := range l.Pins {
		switch {
		case pin.Step.Mark == MarkSuspect:
			l.Pins[i].Label = pin.Step.Flag
		case pin.Step.Flag != "" && pin.column >= free:
			l.Pins[i].Label = pin.Step.Flag
			free = pin.column + labelColumns
		}
	}
}

// row is the mark's place in a crowded lane: what was asked and committed, then checks, then edits.
func (m Mark) row() int {
	switch m {
	case MarkPrompt, MarkCommit:
		return 0
	case MarkEdit, MarkSuspect:
		return 2
	default:
		return 1
	}
}

// weight decides which of two marks a pin shows.
func (m Mark) weight() int {
	return slices.Index([]Mark{MarkPassed, MarkUnknown, MarkFailed, MarkCommit, MarkSuspect}, m)
}

// ticksOf labels both ends of the timeline, and as many moments between them as have room.
func ticksOf(columnAt map[int64]int) []Tick {
	// These are in percent of the timeline.
	const (
		apart         = 22
		lastBeforeEnd = 80
	)

	times := slices.Sorted(maps.Keys(columnAt))
	if len(times) == 0 {
		return nil
	}

	layout := time.TimeOnly
	if time.Duration(times[len(times)-1]-times[0])*time.Millisecond > 12*time.Hour {
		layout = "Jan 2 15:04"
	}

	var ticks []Tick
	for i, moment := range times {
		x := percentAt(columnAt[moment])
		isEnd := i == 0 || i == len(times)-1
		if isEnd || (x-ticks[len(ticks)-1].X >= apart && x < lastBeforeEnd) {
			ticks = append(ticks, Tick{x, time.UnixMilli(moment).Format(layout)})
		}
	}
	return ticks
}
