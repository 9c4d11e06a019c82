package claudecode

import (
	"slices"

	"provenance/agent/internal/jsonl"
	"provenance/internal/parse/prompt"
)

// typedAhead follows the messages that arrive during a turn. Claude Code queues them, and then
// either starts the next turn with one ("dequeue"), or slips it into the running turn ("remove").
// For the latter, older releases write nothing but the rows of the queue.
type typedAhead struct {
	waiting []string
	// slippedIn was the last to be read from the queue. Some releases repeat it in an attachment.
	slippedIn string
}

// take removes a message from the queue: the given one, or without a text, the oldest.
func (t *typedAhead) take(text string) string {
	at := 0
	if text != "" {
		at = slices.Index(t.waiting, text)
	}
	if at < 0 || len(t.waiting) == 0 {
		return ""
	}

	text = t.waiting[at]
	t.waiting = slices.Delete(t.waiting, at, at+1)
	return text
}

func (r *reader) readQueueOperation(row *row) {
	text := textOf(row.Content)

	switch row.Operation {
	case "enqueue":
		r.typedAhead.waiting = append(r.typedAhead.waiting, text)
		r.readJobNotice(text)
	case "dequeue":
		r.typedAhead.take(text)
	case "popAll": // the person took them back into the editor
		r.typedAhead.waiting = nil
	case "remove":
		// A release that gives a reason also writes an attachment, which says who sent the message.
		text = r.typedAhead.take(text)
		if row.Reason == "" && !prompt.IsBareCommand(text) {
			r.typedAhead.slippedIn = text
			r.readText(text, sender{})
		}
	}
}

func (r *reader) readQueuedCommand(row *row) {
	text := textOf(row.Attachment.Prompt)
	if text == r.typedAhead.slippedIn {
		r.typedAhead.slippedIn = ""
		return
	}

	// If the queue's own row comes second, it must find nothing to repeat.
	if at := slices.Index(r.typedAhead.waiting, text); at >= 0 {
		r.typedAhead.waiting[at] = ""
	}
	r.readText(text, row.Attachment.sender)
}

// textOf reads a string or a list of blocks. Anything else has no text.
func textOf(content jsonl.Raw) string {
	var blocks jsonl.Blocks[block, *block]
	if len(content) == 0 || jsonl.Unmarshal(content, &blocks) != nil {
		return ""
	}
	return typedText(blocks)
}
