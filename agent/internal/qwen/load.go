package qwen

import (
	"cmp"
	"math"

	"provenance/agent/internal/genai"
	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/sessionid"
	"provenance/internal/parse/prompt"
	"provenance/sessionstore"
	"provenance/transcript"
)

// titleRows bounds the search for a prompt that makes a good title.
const titleRows = 200

// describe reads a transcript's head and tail, and a subagent's metadata.
func describe(file *jsonl.File) (sessionstore.Record, error) {
	place, ok := placeOf(file.Path)
	if !ok {
		return sessionstore.Record{}, sessionstore.ErrNotSession
	}

	record := sessionstore.Record{Session: sessionstore.Session{ID: place.rootID, RootID: place.rootID}}
	if err := readHead(file, &record); err != nil {
		return sessionstore.Record{}, err
	}

	last, err := jsonl.LastTime(file)
	if err != nil {
		return sessionstore.Record{}, err
	}
	record.Time.Created = cmp.Or(record.Time.Created, last) // a fork may have no row of its own
	record.Time.Updated = max(record.Time.Created, last)

	if place.agentID != "" {
		err = describeSubagent(file.Path, place.agentID, &record.Session)
	} else {
		err = addChosenTitle(file, &record.Session)
	}
	return record, err
}

// readHead reads a fork as far as its first own row, since nothing else says when it was made.
func readHead(file *jsonl.File, record *sessionstore.Record) error {
	var title prompt.Title
	var damage error
	rows := 0
	for line, err := range jsonl.Head[row](file, math.MaxInt64) {
		if err != nil {
			return err
		}
		rows++

		row := line.Value
		damage = cmp.Or(damage, line.Damage)
		record.FirstEvent = cmp.Or(record.FirstEvent, int64(row.Timestamp))
		record.Location.Directory = cmp.Or(record.Location.Directory, row.Directory)
		record.Metadata.Version = cmp.Or(record.Metadata.Version, row.Version)
		if row.ForkedFrom == nil {
			record.Time.Created = cmp.Or(record.Time.Created, int64(row.Timestamp))
		}
		if row.isTyped() {
			if kind, text := genai.Classify(row.typedText()); kind == transcript.Prompt {
				title.Offer(text)
			}
		}

		isPlaced := record.Time.Created != 0 && record.Location.Directory != ""
		if isPlaced && (title.Settled() || rows > titleRows) {
			break
		}
	}

	if record.FirstEvent == 0 {
		return cmp.Or(damage, sessionstore.ErrNotSession)
	}
	record.Title = title.String()
	return nil
}

// addChosenTitle looks near the end for a title that the user or the model gave.
func addChosenTitle(file *jsonl.File, root *sessionstore.Session) error {
	type titleRow struct {
		Payload struct {
			Title string `json:"customTitle"`
		} `json:"systemPayload"`
	}

	rows, err := jsonl.Marked[titleRow](file, `"customTitle"`)
	for _, row := range rows {
		root.Title = cmp.Or(row.Payload.Title, root.Title)
	}
	return err
}

func describeSubagent(path, agentID string, session *sessionstore.Session) error {
	var meta subagent
	err := jsonl.ReadFile(metaFile(path), &meta)

	session.ID = sessionid.OfSubagent(session.RootID, agentID)
	session.Name = cmp.Or(meta.Description, meta.Type, agentID)

	session.ParentID = session.RootID
	if meta.Parent != "" {
		session.ParentID = sessionid.OfSubagent(session.RootID, meta.Parent)
	}
	return err
}
