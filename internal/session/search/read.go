package search

import (
	"cmp"
	"context"
	"hash/fnv"
	"path"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"provenance/sessionstore"
	"provenance/transcript"
)

// Part is where in a step a text stands.
type Part string

// The parts.
const (
	InPrompt  Part = "prompt"
	InReply   Part = "reply"
	InCommand Part = "command"
	InEdit    Part = "edit"
)

// field is one searched text of an event. That of an edit has the file's path.
type field struct {
	part       Part
	text, file string
}

func fieldsOf(event transcript.Event) []field {
	var fields []field
	switch {
	case event.Asks():
		fields = append(fields, field{part: InPrompt, text: event.Text})
	case event.Kind == transcript.Reply:
		fields = append(fields, field{part: InReply, text: event.Text})
	}

	if event.Command != "" {
		fields = append(fields, field{part: InCommand, text: event.Command})
	}
	for _, edit := range event.Edits {
		for _, text := range []string{edit.New, edit.Old, edit.Path, edit.To} {
			fields = append(fields, field{InEdit, text, pathOf(event, edit.Path)})
		}
	}
	return fields
}

// pathOf makes the path of an edit whole, where the event says how.
func pathOf(event transcript.Event, file string) string {
	if file = filepath.ToSlash(file); path.IsAbs(file) || filepath.IsAbs(file) {
		return file
	}
	return path.Join(filepath.ToSlash(event.Directory), file)
}

// reading is what a transcript gives the index.
type reading struct {
	session sessionstore.Session
	version int64
	steps   []step
	edited  map[string]bool
	// size counts the bytes of the steps.
	size int
	// err is why the transcript could not be read to its end.
	err error
}

// step is an event as the index keeps it.
type step struct {
	seq, time int64
	// hash is that of the body.
	hash  int64
	body  []byte
	words string
}

func read(ctx context.Context, store *sessionstore.Store, id string, version int64) reading {
	r := reading{version: version, edited: map[string]bool{}}
	if r.session, r.err = store.Get(ctx, id); r.err != nil {
		r.session.ID = id
		return r
	}

	for event, err := range store.Events(ctx, id) {
		if err == nil {
			err = r.add(event)
		}
		if err != nil {
			r.err = err
			break
		}
	}
	return r
}

// add makes a step of an event that has any text to search.
func (r *reading) add(event transcript.Event) error {
	var found terms
	hasText := false
	for _, field := range fieldsOf(event) {
		found.add(field.text)
		hasText = hasText || field.text != ""
	}
	if !hasText {
		return nil
	}

	// Redaction needs the rest of the event, such as its directory, but not what is never searched.
	event.Input = ""
	event.Output = ""
	event.Usage = transcript.Usage{}
	event.Time = cmp.Or(event.Time, r.session.Time.Created)
	if len(event.Edits) > 0 {
		event.Directory = cmp.Or(event.Directory, r.session.Location.Directory)
	}
	for _, edit := range event.Edits {
		r.edited[pathOf(event, edit.Path)] = true
	}

	body, err := json.Marshal(event, jsontext.AllowInvalidUTF8(true))
	hash := fnv.New64a()
	hash.Write(body)

	r.steps = append(r.steps, step{
		seq: event.Seq, time: event.Time, hash: int64(hash.Sum64()), body: body,
		words: found.whole.String() + found.parts.String(),
	})
	r.size += len(body)
	return err
}
