package view

import (
	"time"

	"provenance/transcript"
)

// Turn is a part of a conversation: a prompt, a reply, a step that stands out, or the calls between those.
type Turn struct {
	Steps []Step
	// IsFolded is true of the calls between the others.
	IsFolded bool
	// StartsDay is true of the first turn, and of each that falls on another day than the one before.
	StartsDay bool
}

// Conversation groups steps into turns. A fold spans neither two days nor steps that were left out.
func Conversation(steps []Step) (turns []Turn) {
	for i, step := range steps {
		startsDay := i == 0 || dayOf(step.Time) != dayOf(steps[i-1].Time)
		isFolded := !step.IsTalk() && !step.Asks() && step.Flag == "" && !step.IsOpen && len(step.Started) == 0

		if !isFolded || startsDay || step.Skipped > 0 || !turns[len(turns)-1].IsFolded {
			turns = append(turns, Turn{IsFolded: isFolded, StartsDay: startsDay})
		}
		turn := &turns[len(turns)-1]
		turn.Steps = append(turn.Steps, step)
	}
	return turns
}

// IsTalk reports whether a step is a prompt or a reply, with some text.
func (s Step) IsTalk() bool {
	return (s.Kind == transcript.Prompt || s.Kind == transcript.Reply) && s.Text != ""
}

// Count returns how many of a turn's steps have a mark. [MarkFailed] stands for every step that failed.
func (t Turn) Count(mark Mark) (count int) {
	for _, step := range t.Steps {
		if (step.Mark == mark && !step.hasFailed()) || (mark == MarkFailed && step.hasFailed()) {
			count++
		}
	}
	return count
}

func (s Step) hasFailed() bool { return s.Failed || s.Mark == MarkFailed }

// dayOf returns the date of a time in Unix milliseconds, in this machine's zone.
func dayOf(milliseconds int64) string { return time.UnixMilli(milliseconds).Format(time.DateOnly) }
