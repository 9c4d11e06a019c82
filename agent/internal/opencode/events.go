package opencode

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/transcript"
)

// Events streams a session. Each message takes one place in Seq, and a model's message one place
// for each text, thought and call, so the numbers survive an import into 2.x.
func (a *Agent) Events(ctx context.Context, locator string) iter.Seq2[transcript.Event, error] {
	path, id := splitLocator(locator)
	return func(yield func(transcript.Event, error) bool) {
		r := reader{path: path}
		var refs []messageRef
		err := a.connection.use(ctx, path, func(db *database) error {
			s, err := db.session(ctx, id)
			if err == nil {
				refs, err = db.messages(ctx, id, -1)
			}
			if r.created = s.created; err == nil {
				r.directory, err = db.firstDirectory(ctx, refs, s.directory)
			}
			return err
		})
		// No query stays open while the caller works, since that would keep opencode from trimming its log.
		for err == nil && len(refs) > 0 {
			var events []transcript.Event
			err = a.connection.use(ctx, path, func(db *database) error {
				for size := 0; len(refs) > 0 && size < batchSize; refs = refs[1:] {
					m, err := db.message(ctx, refs[0])
					if err != nil {
						return err
					}
					for _, event := range r.read(m) {
						events, size = append(events, event), size+weight(event)
					}
				}
				return nil
			})
			for _, event := range events {
				if !yield(event, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(transcript.Event{}, err)
		}
	}
}

// batchSize is about how many bytes of events are read at a time.
const batchSize = 256 << 10

func weight(event transcript.Event) int {
	size := 1<<10 + len(event.Text) + len(event.Input) + len(event.Output)
	for _, edit := range event.Edits {
		size += len(edit.Old) + len(edit.New)
	}
	return size
}

type reader struct {
	path      string
	created   int64
	directory string
	seq       int64
	unspent   transcript.Usage
	// current is the message being read, and events is what it has given so far.
	current *message
	events  []transcript.Event
}

// read returns the events of a message, which are valid until the next call.
func (r *reader) read(m message) []transcript.Event {
	r.current, r.events = &m, r.events[:0]
	r.directory = cmp.Or(m.Path.Directory, m.Location.Directory, r.directory)
	r.unspent = r.unspent.Add(m.usage())
	r.seq++
	switch m.Role {
	case "user":
		r.readPrompt(&m)
	case "assistant", "":
		r.readResponse(&m)
	case "shell":
		r.addUnlessDamaged(m.damage, userCommand(&m, r.directory))
	case "compaction":
		var summary string
		_ = jsonl.Unmarshal(m.Summary, &summary) // one that failed has an error instead
		r.addUnlessDamaged(m.damage, transcript.Event{Kind: transcript.Note, Text: "Compacted: " + cmp.Or(summary, m.Error.Message)})
	case "synthetic":
		r.addUnlessDamaged(m.damage, transcript.Event{Kind: transcript.Note, Text: m.Text})
	}
	return r.events
}

func (r *reader) addUnlessDamaged(damage error, event transcript.Event) {
	if damage != nil {
		event = jsonl.DamageNote(0, 0, fmt.Errorf("%s: %w", r.path, damage))
	}
	created := int64(r.current.Time.Created)
	event.Seq, event.Time, event.Copied = r.seq, cmp.Or(event.Time, created), created != 0 && created < r.created
	event.Usage, r.unspent = r.unspent, transcript.Usage{}
	if r.current.Role != "user" {
		event.Model = cmp.Or(r.current.ModelID, r.current.Model.ID)
	}
	r.events = append(r.events, event)
}

func (r *reader) readPrompt(m *message) {
	text, damage := m.Text, m.damage
	for _, p := range m.Content {
		if p.isContent() {
			damage = cmp.Or(damage, p.damage)
		}
		if !p.Synthetic && p.Text+p.Prompt != "" {
			text += "\n" + p.Text + p.Prompt
		}
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, "You are a subagent spawned by another session.\n"))
	// "opencode run" wraps an argument that has a space in quotes, and escapes those inside it.
	if inner, ok := strings.CutPrefix(text, `"`); ok && strings.HasSuffix(inner, `"`) && strings.Count(inner, `"`) == strings.Count(inner, `\"`)+1 {
		text = strings.ReplaceAll(strings.TrimSuffix(inner, `"`), `\"`, `"`)
	}
	if text != "" || damage != nil {
		r.addUnlessDamaged(damage, transcript.Event{Kind: transcript.Prompt, Text: text})
	}
}

func (r *reader) readResponse(m *message) {
	first := r.seq
	r.seq--
	for i := range m.Content {
		p := &m.Content[i]
		if !p.isContent() {
			continue
		}
		r.seq++
		switch {
		case p.Type == "tool":
			r.addUnlessDamaged(p.damage, newCall(p, r.directory))
		case p.Type == "text" && m.Mode == "compaction":
			r.addUnlessDamaged(p.damage, transcript.Event{Kind: transcript.Note, Text: "Compacted: " + p.Text})
		case p.Type == "text" && p.Text != "" || p.damage != nil:
			r.addUnlessDamaged(p.damage, transcript.Event{Kind: transcript.Reply, Text: p.Text, Time: int64(p.Time.Start)})
		}
	}
	if cause := cmp.Or(m.Error.Message, m.Error.Data.Message, m.Error.Name); cause != "" || m.damage != nil {
		r.seq++
		r.addUnlessDamaged(m.damage, transcript.Event{Kind: transcript.Note, Text: "The model stopped: " + cause, Time: int64(m.Time.Completed)})
	}
	r.seq = max(r.seq, first)
}
