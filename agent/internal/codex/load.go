package codex

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"provenance/agent/internal/jsonl"
	"provenance/internal/parse/prompt"
	"provenance/sessionstore"
	"provenance/transcript"
)

// headLimit leaves room for the instructions and the copied history that come before the first prompt.
const headLimit = 4 << 20

// Load reads a rollout's head and tail.
func (a *source) Load(_ context.Context, path string) (sessionstore.Record, error) {
	first := path
	if followsRevert(path) {
		first = a.rolloutsUpTo(path)[0]
	}

	h, err := readHeader(first)
	if err != nil {
		return sessionstore.Record{}, err
	}
	rootID, err := a.rootOf(h)
	if err != nil {
		return sessionstore.Record{}, fmt.Errorf("%s: %w", path, err)
	}

	began, _ := timeInID(h.ID)
	record := sessionstore.Record{Session: sessionstore.Session{
		ID:         h.ID,
		ParentID:   h.Parent,
		RootID:     rootID,
		Agent:      a.Name(),
		Name:       h.name(),
		Time:       sessionstore.Time{Created: cmp.Or(int64(h.Timestamp), began)},
		Location:   sessionstore.Location{Directory: h.Directory},
		Transcript: path,
		Metadata:   sessionstore.Metadata{Remote: h.Git.Remote, Commit: h.Git.Commit, Version: h.Version},
	}}
	record.FirstEvent, _ = timeInID(h.ForkedFrom) // inherited history begins when its source did

	if record.Title, err = titleOf(first, h); err != nil {
		return sessionstore.Record{}, err
	}

	last, err := lastTime(path)
	record.Time.Updated = max(record.Time.Created, last)
	return record, err
}

// titleOf goes by the thread's own first prompts or, if the head has none, the last that it inherited.
func titleOf(path string, h header) (string, error) {
	if h.role == guardianRole {
		return "Automatic review of approvals", nil
	}

	file := &jsonl.File{Path: path}
	defer file.Close()

	var title prompt.Title
	var inherited string
	at := position{header: h}
	for line, err := range headLines(file, h) {
		if err != nil {
			return "", err
		}

		at.advance(&line)
		item := &line.Value.Payload
		if line.Value.Type != "response_item" {
			continue
		}

		if event := messageEvent(item, h); event.Kind == transcript.Prompt && at.copied {
			inherited = event.Text
		} else if event.Kind == transcript.Prompt {
			title.Offer(event.Text)
		}

		worksUnasked := item.CallID != "" && !at.copied && title.String() == ""
		if title.Settled() || worksUnasked {
			break
		}
	}
	return cmp.Or(title.String(), inherited), nil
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
