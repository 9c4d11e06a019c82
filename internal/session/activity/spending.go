package activity

import (
	"cmp"
	"slices"

	"provenance/transcript"
)

// Spending is which models a session used, and how many tokens, over time.
type Spending struct {
	Turns []Turn
	// SideCalls are the requests that the agent made for itself, as for a title. Each has only its own Spent.
	SideCalls []Turn
}

// Turn is the state of a session at the end of one second.
type Turn struct {
	Seq    int64
	Second int64
	Model  string
	// Spent counts from the session's start, without the history that it copied.
	Spent transcript.Usage
}

// TurnAt returns the state at the end of a second, which is zero before the session's start.
func (s *Spending) TurnAt(second int64) Turn {
	after, _ := slices.BinarySearchFunc(s.Turns, second+1, func(turn Turn, second int64) int {
		return cmp.Compare(turn.Second, second)
	})
	if after == 0 {
		return Turn{}
	}
	return s.Turns[after-1]
}

// ModelAt returns the model that was at work at one of the session's steps.
func (s *Spending) ModelAt(step Step) string { return s.TurnAt(step.Time / 1000).Model }

// AddUsageByModel adds to usage what each model had spent by the end of a second.
func (s *Spending) AddUsageByModel(usage map[string]transcript.Usage, second int64) {
	var counted transcript.Usage
	for i, turn := range s.Turns {
		if turn.Second > second {
			break
		}

		next := i + 1
		if next == len(s.Turns) || s.Turns[next].Model != turn.Model || s.Turns[next].Second > second {
			usage[turn.Model] = usage[turn.Model].Add(turn.Spent.Sub(counted))
			counted = turn.Spent
		}
	}

	// The turns have counted each side call for the model that the session had then.
	for _, call := range s.SideCalls {
		if call.Second <= second {
			model := s.TurnAt(call.Second).Model
			usage[model] = usage[model].Sub(call.Spent)
			usage[call.Model] = usage[call.Model].Add(call.Spent)
		}
	}
}

func (r *Recorder) addTurn(event transcript.Event) {
	var turn Turn
	if last := len(r.Turns) - 1; last >= 0 {
		if turn = r.Turns[last]; event.Time/1000 <= turn.Second {
			r.Turns = r.Turns[:last]
		}
	}

	turn.Seq = event.Seq
	turn.Second = max(turn.Second, event.Time/1000)
	switch {
	case event.Model == "":
	case event.Kind != transcript.Note:
		turn.Model = event.Model
	case !event.Copied:
		r.SideCalls = append(r.SideCalls, Turn{Seq: turn.Seq, Second: turn.Second, Model: event.Model, Spent: event.Usage})
	}
	if !event.Copied {
		turn.Spent = turn.Spent.Add(event.Usage)
	}
	r.Turns = append(r.Turns, turn)
}
