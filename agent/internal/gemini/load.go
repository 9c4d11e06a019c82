package gemini

import (
	"cmp"
	"fmt"

	"provenance/agent/internal/genai"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/sessionid"
	"provenance/internal/parse/prompt"
	"provenance/sessionstore"
	"provenance/transcript"
)

// headLimit leaves room for a first prompt with files attached.
const headLimit = 4 << 20

// head is what the start of a transcript says.
type head struct {
	id, alias string
	created   int64
	// firstMessage is before created in a fork.
	firstMessage int64
	title        prompt.Title
}

// describe reads a transcript's head and tail.
func describe(file *jsonl.File) (sessionstore.Record, error) {
	start, err := readHead(file)
	if err != nil {
		return sessionstore.Record{}, err
	}

	last, err := jsonl.Last(file, row.isWork)
	if err != nil {
		return sessionstore.Record{}, err
	}
	if last.Type == "" {
		return sessionstore.Record{}, sessionstore.ErrNotSession // every start of the agent leaves a file
	}

	created := cmp.Or(start.created, start.firstMessage)
	record := sessionstore.Record{FirstEvent: start.firstMessage, Session: sessionstore.Session{
		ID:       start.id,
		RootID:   start.id,
		Title:    start.title.String(),
		Time:     sessionstore.Time{Created: created, Updated: max(created, last.latest())},
		Location: sessionstore.Location{Directory: directoryOf(file.Path)},
		Metadata: sessionstore.Metadata{Alias: start.alias},
	}}

	if rootID, isSubagent := parentInPath(file.Path); isSubagent && rootID != start.id {
		record.RootID = rootID
		record.ParentID = rootID
		// Its kind is named only in the root's transcript, and only once it has finished.
		record.Name = fmt.Sprintf("%.*s", shortIDLength, start.id)
	}
	return record, nil
}

func readHead(file *jsonl.File) (head, error) {
	var h head
	var damage error
	for line, err := range jsonl.Head[row](file, headLimit, `{"$`) {
		if err != nil {
			return head{}, err
		}

		row := line.Value
		damage = cmp.Or(damage, line.Damage)
		h.id = cmp.Or(h.id, row.SessionID)
		h.created = cmp.Or(h.created, int64(row.StartTime))
		if row.isWork() {
			h.firstMessage = cmp.Or(h.firstMessage, int64(row.Timestamp))
		}

		if kind, text := genai.Classify(row.typedText()); row.Type == "user" && kind == transcript.Prompt {
			h.title.Offer(text)
		}
		if h.title.Settled() {
			break
		}
	}

	switch {
	case h.id != "":
		h.id, h.alias = sessionid.OfRoot(projectOf(file.Path), h.id) // --session-id takes any
		return h, nil
	case h.firstMessage == 0:
		return head{}, cmp.Or(damage, sessionstore.ErrNotSession)
	default:
		return head{}, cmp.Or(damage, fmt.Errorf("%s: it has no sessionId", file.Path))
	}
}
