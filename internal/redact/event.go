package redact

import (
	"context"
	"errors"
	"io"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"provenance/internal/activity"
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
	event, _ = r.withhold(event, activity.Touches(event))
	return event
}

// Scrub is the second half of [Redactor.Event]: it goes by what text looks like.
func (r *Redactor) Scrub(ctx context.Context, event transcript.Event) transcript.Event {
	input := event.Input
	event.Input = ""
	r.scrubStrings(ctx, reflect.ValueOf(&event).Elem())

	if input != "" {
		event.Input = r.input(ctx, input)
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

// input redacts the strings of a call's arguments once they are decoded, each in sight of its name.
func (r *Redactor) input(ctx context.Context, arguments string) string {
	redacted, err := rewriteStrings(arguments, func(name, value string) string {
		return r.named(ctx, name, r.Text(ctx, value))
	})
	if err != nil {
		return r.Text(ctx, arguments)
	}
	return redacted
}

// named redacts a value that only its name shows to be secret. A longer one is a file's text.
func (r *Redactor) named(ctx context.Context, name, value string) string {
	const longest = 4096
	if name == "" || len(value) > longest {
		return value
	}
	return r.textBetween(ctx, name+`: "`, value, `"`)
}

// rewriteStrings passes every string of a JSON text through rewrite, with the name of the member that it belongs to.
func rewriteStrings(text string, rewrite func(name, value string) string) (string, error) {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var out strings.Builder
	encoder := jsontext.NewEncoder(&out, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	name := ""
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return strings.TrimSuffix(out.String(), "\n"), nil
		}
		if err != nil {
			return "", err
		}
		if token.Kind() == '"' {
			if inside, count := decoder.StackIndex(decoder.StackDepth()); inside == '{' && count%2 == 1 {
				name = token.String()
				token = jsontext.String(rewrite("", name))
			} else {
				token = jsontext.String(rewrite(name, token.String()))
			}
		}
		if err := encoder.WriteToken(token); err != nil {
			return "", err
		}
	}
}
