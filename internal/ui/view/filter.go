package view

import (
	"iter"
	"slices"
	"strings"

	"provenance/transcript"
)

// StepFilter chooses some events of a session. Its zero value takes them all.
type StepFilter struct {
	// From and To are the first and the last Seq. A To of zero is the end.
	From, To int64
	// Prompts takes only what the session was asked.
	Prompts bool
	// Talk takes only the prompts and the replies, without the model's reasoning.
	Talk bool
	// Steps, if there are any, are the only Seqs that are taken.
	Steps []int64
	// Text takes only the events that hold it, in any letter case.
	Text string
}

// Apply returns the events that the filter takes. A damaged part between From and To is always
// among them, since it may have held any step.
func (f StepFilter) Apply(events iter.Seq2[transcript.Event, error]) iter.Seq2[transcript.Event, error] {
	return func(yield func(transcript.Event, error) bool) {
		for event, err := range events {
			if err == nil && f.To > 0 && event.Seq > f.To {
				return
			}

			if f.Talk {
				event.Reasoning = ""
			}
			isTaken := event.Seq >= f.From && (event.Unreadable() || f.Fits(event))
			if (err != nil || isTaken) && !yield(event, err) {
				return
			}
		}
	}
}

// Fits reports whether an event has what the filter asks for, wherever it stands.
func (f StepFilter) Fits(event transcript.Event) bool {
	saysSomething := event.Kind == transcript.Reply && event.Text != "" // it may have only reasoning
	isOtherKind := !event.Asks() && (f.Prompts || (f.Talk && !saysSomething))
	if isOtherKind || (len(f.Steps) > 0 && !slices.Contains(f.Steps, event.Seq)) {
		return false
	}

	return f.Text == "" || slices.ContainsFunc(TextsOf(event), func(text string) bool { return Holds(text, f.Text) })
}

// TextsOf returns all the texts of an event in which a filter looks.
func TextsOf(event transcript.Event) []string {
	texts := append([]string{event.Text, event.Reasoning, event.Command, event.Input, event.Output}, event.Reads...)
	for _, edit := range event.Edits {
		texts = append(texts, edit.Path, edit.To, edit.Old, edit.New)
	}
	return texts
}

// Holds reports whether text has sought in it, in any letter case.
func Holds(text, sought string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(sought))
}
