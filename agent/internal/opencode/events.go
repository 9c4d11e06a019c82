package opencode

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
	"provenance/agent/internal/toolcall"
	"provenance/transcript"
)

// batchSize is about how many bytes of events are read at a time.
const batchSize = 256 << 10

// Events streams a session. Each message takes one place in Seq, and a model's message one place
// for each text, thought and call, so the numbers survive an import into 2.x.
func (a *source) Events(ctx context.Context, locator string) iter.Seq2[transcript.Event, error] {
	path, id := splitLocator(locator)
	return func(yield func(transcript.Event, error) bool) {
		r := reader{path: path}
		err := a.connection.use(ctx, path, func(db *database) error { return r.begin(ctx, db, id) })

		// No query stays open while the caller works, since that would keep opencode from trimming its log.
		for err == nil && len(r.unread) > 0 {
			err = a.connection.use(ctx, path, func(db *database) error { return r.readBatch(ctx, db) })
			if !r.queue.Release(yield) {
				return
			}
		}

		// The rest of the total went on calls that leave no message, such as that for the title.
		if err == nil {
			r.queue.Spend(r.total.Beyond(r.counted))
		}
		if r.queue.Drain(yield) && err != nil {
			yield(transcript.Event{}, err)
		}
	}
}

type reader struct {
	path string
	// created is when the session began. Older messages came from a fork's source.
	created int64
	unread  []messageRef
	// total is 2.x's own count for the session, and counted that of its messages so far.
	total, counted transcript.Usage

	current   *message
	seq       int64
	directory string

	queue toolcall.Queue
	// batchBytes is about the size of the events of the current batch.
	batchBytes int
}

func (r *reader) begin(ctx context.Context, db *database, id string) error {
	s, err := db.session(ctx, id)
	if err != nil {
		return err
	}
	r.created = s.created

	if r.total, err = db.total(ctx, id); err != nil {
		return err
	}
	if r.unread, err = db.messages(ctx, id, allMessages); err != nil {
		return err
	}
	r.directory, err = db.firstDirectory(ctx, r.unread, s.directory)
	return err
}

func (r *reader) readBatch(ctx context.Context, db *database) error {
	r.batchBytes = 0
	for len(r.unread) > 0 && r.batchBytes < batchSize {
		m, err := db.message(ctx, r.unread[0])
		if err != nil {
			return err
		}

		r.read(m)
		r.unread = r.unread[1:]
	}
	return nil
}

// read puts the events of a message in the queue.
func (r *reader) read(m message) {
	r.current = &m
	r.directory = cmp.Or(m.Path.Directory, m.Location.Directory, r.directory)
	r.queue.Spend(m.usage())
	if int64(m.Time.Created) >= r.created { // a fork's total leaves out what it copied
		r.counted = r.counted.Add(m.usage())
	}
	r.seq++

	switch m.Role {
	case "user":
		r.readPrompt(&m)
	case "assistant", "":
		r.readResponse(&m)
	case "shell":
		r.addUnlessDamaged(m.damage, typedCall(&m, r.directory))
	case "compaction":
		var summary string
		_ = jsonl.Unmarshal(m.Summary, &summary) // one that failed has an error instead
		r.addUnlessDamaged(m.damage, note("Compacted: "+cmp.Or(summary, m.Error.Message)))
	case "synthetic":
		r.readJobNotice(&m)
		notice := note(m.Text)
		notice.Repeats = r.queue.CallsOf(m.Metadata.ShellID)
		r.addUnlessDamaged(m.damage, notice)
	default:
		if m.unknown != nil {
			r.addUnlessDamaged(m.unknown, transcript.Event{})
		}
	}

	// A call's row holds its result, so only jobs have anything to wait for.
	r.queue.Abandon()
}

func note(text string) transcript.Event { return transcript.Event{Kind: transcript.Note, Text: text} }

// addUnlessDamaged adds an event of the current message, or else a note of the damage in its place.
func (r *reader) addUnlessDamaged(damage error, event transcript.Event) {
	if damage != nil {
		event = jsonl.DamageNote(0, 0, fmt.Errorf("%s: %w", r.path, damage))
	}

	written := int64(r.current.Time.Created)
	event.Seq = r.seq
	event.Time = cmp.Or(event.Time, written)
	event.Copied = written != 0 && written < r.created
	if r.current.Role != "user" {
		event.Model = cmp.Or(r.current.ModelID, r.current.Model.ID)
	}

	r.batchBytes += sizeOf(event)
	r.queue.Add(event)
	if r.current.Role != "user" {
		r.queue.Settle() // a compaction has tokens too
	}
}

func sizeOf(event transcript.Event) int {
	const smallFields = 1 << 10
	size := smallFields + len(event.Text) + len(event.Input) + len(event.Output)
	for _, edit := range event.Edits {
		size += len(edit.Old) + len(edit.New)
	}
	return size
}

func (r *reader) readPrompt(m *message) {
	text := m.Text
	damage := m.damage
	for _, p := range m.Content {
		if p.isContent() {
			damage = cmp.Or(damage, p.damage)
		}
		if !p.Synthetic && p.Text+p.Prompt != "" {
			text += "\n" + p.Text + p.Prompt
		}
	}
	text = strings.TrimPrefix(text, "You are a subagent spawned by another session.\n")
	text = unquoteArgument(strings.TrimSpace(text))

	kind := transcript.Prompt
	if markup.IsNotice(text) { // as plugins send
		kind = transcript.Note
	} else {
		text = markup.Request(text)
	}
	if text != "" || damage != nil {
		r.addUnlessDamaged(damage, transcript.Event{Kind: kind, Text: text})
	}
}

// unquoteArgument undoes "opencode run", which wraps an argument that has a space in quotes, and escapes those in it.
func unquoteArgument(text string) string {
	inner, isOpened := strings.CutPrefix(text, `"`)
	hasOneBareQuote := strings.Count(inner, `"`) == strings.Count(inner, `\"`)+1
	inner, isClosed := strings.CutSuffix(inner, `"`)
	if !isOpened || !isClosed || !hasOneBareQuote {
		return text
	}
	return strings.ReplaceAll(inner, `\"`, `"`)
}

func (r *reader) readResponse(m *message) {
	// The first part takes the message's own place, which stays taken if there is no part.
	first := r.seq
	r.seq--

	for i := range m.Content {
		if p := &m.Content[i]; p.isContent() {
			r.seq++
			r.readPart(p)
		}
	}

	if cause := cmp.Or(m.Error.Message, m.Error.Data.Message, m.Error.Name); cause != "" || m.damage != nil {
		stop := note("The model stopped: " + cause)
		stop.Time = int64(m.Time.Completed)
		r.seq++
		r.addUnlessDamaged(m.damage, stop)
	}
	r.seq = max(r.seq, first)
}

func (r *reader) readPart(p *part) {
	isText := p.Type == "text"
	switch {
	case p.Type == "tool":
		r.readCall(p)
	case p.Type == "reasoning" && p.damage == nil:
		r.queue.Think(p.Text)
	case isText && r.current.Mode == "compaction":
		r.addUnlessDamaged(p.damage, note("Compacted: "+p.Text))
	case (isText && p.Text != "") || p.damage != nil:
		r.addUnlessDamaged(p.damage, transcript.Event{Kind: transcript.Reply, Text: p.Text, Time: int64(p.Time.Start)})
	}
}

func (r *reader) readCall(p *part) {
	call := newCall(p, r.directory)
	if call.Tool == kilosJobTool && call.Command == "" {
		r.readJobNews(p, &call)
	}
	r.addUnlessDamaged(p.damage, call)

	if job := p.job(); job != "" && call.Running() && p.damage == nil {
		r.queue.StartJob(job, r.queue.Call(call.CallID))
	}
}
