package codex

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
	"provenance/transcript"
)

// headLimit leaves room for the instructions and the copied history that come before the first prompt.
const headLimit = 4 << 20

// Load reads a rollout's head and tail.
func (a *Agent) Load(_ context.Context, path string) (sessionstore.Record, error) {
	h, err := readHeader(path)
	if err != nil {
		return sessionstore.Record{}, err
	}
	began, _ := timeInID(h.ID)
	rootID, err := a.rootOf(h)
	if err != nil {
		return sessionstore.Record{}, fmt.Errorf("%s: %w", path, err)
	}
	record := sessionstore.Record{Session: sessionstore.Session{
		ID:         h.ID,
		ParentID:   h.Parent,
		RootID:     rootID,
		Agent:      a.Name(),
		Name:       h.name(),
		Time:       sessionstore.Time{Created: cmp.Or(int64(h.Timestamp), began)},
		Location:   sessionstore.Location{Directory: h.Directory},
		Transcript: path,
	}}
	// Inherited history begins when its source did.
	record.FirstEvent, _ = timeInID(h.ForkedFrom)
	if record.Title, err = firstPrompt(path, h); err != nil {
		return sessionstore.Record{}, err
	}
	last, err := lastTime(path)
	record.Time.Updated = max(record.Time.Created, last)
	record.ProjectID, record.Subpath = a.projects.Of(h.Directory)
	return record, err
}

// firstPrompt returns the thread's own first prompt or, if the head has none, the last that it inherited.
func firstPrompt(path string, h header) (string, error) {
	var prompt string
	at := position{header: h}
	file := &jsonl.File{Path: path}
	defer file.Close()
	for line, err := range headLines(file, h) {
		if err != nil {
			return "", err
		}
		at.advance(&line.Value)
		item := &line.Value.Payload
		if line.Value.Type != "response_item" {
			continue
		}
		if event := messageEvent(item); event.Kind == transcript.Prompt {
			if prompt = event.Text; !at.copied {
				break
			}
		} else if item.CallID != "" && !at.copied {
			break
		}
	}
	return prompt, nil
}

func headLines(file *jsonl.File, h header) iter.Seq2[jsonl.Line[entry], error] {
	if !h.bare {
		return jsonl.Head[entry](file, headLimit)
	}
	return func(yield func(jsonl.Line[entry], error) bool) {
		for line, err := range jsonl.Head[payload](file, headLimit) {
			if !yield(enclose(line), err) {
				return
			}
		}
	}
}
