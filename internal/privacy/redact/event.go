package redact

import (
	"context"
	"reflect"

	"provenance/internal/privacy/touch"
	"provenance/transcript"
)

// Event returns a copy of event with no secret in any field, and nothing that came from an
// excluded file or from a command that prints secrets.
func (r *Redactor) Event(ctx context.Context, event transcript.Event) transcript.Event {
	return r.Scrub(ctx, r.Withhold(event))
}

// Withhold is the first half of [Redactor.Event]: it goes by where text came from. It is quick,
// and needs the output whole.
func (r *Redactor) Withhold(event transcript.Event) transcript.Event {
	touches := touch.Of(event)
	event, _ = r.withhold(event, touches)
	if r.scope != nil {
		event = r.withoutUnpushed(r.withoutForeign(event, touches), touches)
	}
	return event
}

// textsOf returns what was said, run, printed and written in an event.
func textsOf(event transcript.Event) []string {
	texts := []string{event.Text, event.Reasoning, event.Command, event.Output}
	for _, edit := range event.Edits {
		texts = append(texts, edit.Old, edit.New)
	}
	return texts
}

// Scrub is the second half of [Redactor.Event]: it goes by what text looks like.
func (r *Redactor) Scrub(ctx context.Context, event transcript.Event) transcript.Event {
	input := event.Input
	event.Input = ""
	r.scrubStrings(ctx, reflect.ValueOf(&event).Elem())

	if input != "" {
		event.Input = r.scrubArguments(ctx, input)
	}
	return event
}

// scrubStrings finds the strings by itself, so that a field that events gain is not forgotten.
func (r *Redactor) scrubStrings(ctx context.Context, value reflect.Value) {
	if value.IsZero() {
		return
	}

	switch value.Kind() {
	case reflect.String:
		value.SetString(r.Text(ctx, value.String()))
	case reflect.Slice:
		value.Set(reflect.AppendSlice(reflect.Zero(value.Type()), value)) // the caller keeps its own
		for i := range value.Len() {
			r.scrubStrings(ctx, value.Index(i))
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			r.scrubStrings(ctx, field)
		}
	default:
	}
}
