package opencode

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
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
			err = a.connection.use(ctx, path, func(db *database) error {
				for r.weight = 0; len(refs) > 0 && r.weight < batchSize; refs = refs[1:] {
					m, err := db.message(ctx, refs[0])
					if err != nil {
						return err
					}
					r.read(m)
				}
				return nil
			})
			if !r.queue.Release(yield) {
				return
			}
		}

		if !r.queue.Drain(yield) {
			return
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
	current   *message
	queue     jsonl.Queue
	// weight is that of the events of the current batch.
	weight int
}

// read puts the events of a message in the queue.
func (r *reader) read(m message) {
	r.current = &m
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
		r.endJob(&m)
		r.addUnlessDamaged(m.damage, transcript.Event{Kind: transcript.Note, Text: m.Text, Repeats: r.queue.CallsOf(m.Metadata.ShellID)})
	}

	// A call's row holds its result, so only jobs have anything to wait for.
	r.queue.Abandon()
}

// endJob completes the call that a notice is about, if any.
func (r *reader) endJob(notice *message) {
	call := r.queue.Job(notice.Metadata.ShellID)
	if call == nil {
		return
	}
	r.queue.EndJob(notice.Metadata.ShellID)

	// The first line is a tag that repeats the command.
	_, output, _ := strings.Cut(notice.Text, "\">\n")
	call.Output = strings.TrimSuffix(output, "\n</shell>")
	call.EndTime = max(int64(notice.Time.Created), call.Time, 1)
	notice.Metadata.applyTo(call)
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
	r.weight += weight(event)
	r.queue.Add(event)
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

	kind := transcript.Prompt
	if markup.IsNotice(text) { // as plugins send
		kind = transcript.Note
	}
	if text != "" || damage != nil {
		r.addUnlessDamaged(damage, transcript.Event{Kind: kind, Text: text})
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
			call := newCall(p, r.directory)
			r.addUnlessDamaged(p.damage, call)
			if job := p.job(); job != "" && p.damage == nil {
				r.queue.StartJob(job, r.queue.Call(call.CallID))
			}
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
