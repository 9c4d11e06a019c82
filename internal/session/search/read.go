package search

import (
	"cmp"
	"context"
	"hash/fnv"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"provenance/sessionstore"
	"provenance/transcript"
)

// Part is where in a step a text stands.
type Part string

// The parts.
const (
	InPrompt    Part = "prompt"
	InReply     Part = "reply"
	InReasoning Part = "reasoning"
	InCommand   Part = "command"
	InEdit      Part = "edit"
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
	if event.Reasoning != "" {
		fields = append(fields, field{part: InReasoning, text: event.Reasoning})
	}
	return fields
}

// fieldsOf leaves out the edits of other files than the query's.
func (q Query) fieldsOf(event transcript.Event) []field {
	return slices.DeleteFunc(fieldsOf(event), func(f field) bool {
		return q.File != "" && f.part == InEdit && !isFile(f.file, q.File)
	})
}

func titleOf(session sessionstore.Session) string { return session.Title + " " + session.Name }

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
	// passages start with the title's.
	passages []indexedPassage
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

// indexedPassage is a passage as the index keeps it.
type indexedPassage struct {
	firstSeq, lastSeq, start, end int64
	tokens                        string
}

// reader makes a reading.
type reader struct {
	reading
	known stemmer
	turns []*passage
}

func (x *Index) read(ctx context.Context, id string, version int64) reading {
	r := reader{reading: reading{version: version, edited: map[string]bool{}}, known: stemmer{}}
	var store *sessionstore.Store
	if r.session, store, r.err = x.session(ctx, id); r.err != nil {
		r.session.ID = id
		return r.reading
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

	title := newPassage()
	title.start, title.end = r.session.Time.Created, r.session.Time.Updated
	title.addText(r.known, titleOf(r.session), weights[InPrompt])
	for _, p := range append([]*passage{title}, withinLimit(r.turns)...) {
		r.passages = append(r.passages, indexedPassage{p.firstSeq, p.lastSeq, p.start, p.end, p.tokens()})
	}
	return r.reading
}

// add makes a step of an event that has any text to search.
func (r *reader) add(event transcript.Event) error {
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

	if len(r.turns) == 0 || event.Asks() {
		r.turns = append(r.turns, newPassage())
	}
	r.turns[len(r.turns)-1].addStep(r.known, event)

	body, err := json.Marshal(event, jsontext.AllowInvalidUTF8(true))
	hash := fnv.New64a()
	hash.Write(body)

	r.steps = append(r.steps, step{
		seq: event.Seq, time: event.Time, hash: int64(hash.Sum64()), body: body,
		words: strings.Join(found.spellings(), ""),
	})
	r.size += len(body)
	return err
}
