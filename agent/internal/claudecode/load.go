package claudecode

import (
	"cmp"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/internal/parse/prompt"
	"provenance/sessionstore"
	"provenance/trailer"
	"provenance/transcript"
)

// headLimit leaves room for a first prompt with a pasted image in it.
const headLimit = 4 << 20

// summary is the part of a row that the index needs.
type summary struct {
	sender
	member
	Type        string       `json:"type"`
	ID          string       `json:"uuid"`
	SessionKind string       `json:"sessionKind"`
	Timestamp   jsonl.Millis `json:"timestamp"`
	Directory   string       `json:"cwd"`
	SessionID   string       `json:"sessionId"`
	Version     string       `json:"version"`
	Message     struct {
		Content jsonl.Blocks[block, *block] `json:"content"`
	} `json:"message"`
}

// head is what the start of a transcript says.
type head struct {
	// created is the time of the session's first row. In a fork, the first message is older.
	created int64
	first   summary // the first message
	title   prompt.Title
	// damage is that of the first message that cannot be read.
	damage error
}

func readHead(file *jsonl.File, of subagent) (head, error) {
	var h head
	inheriting := of.IsFork
	for line, err := range jsonl.Head[summary](file, headLimit) {
		if err != nil {
			return h, err
		}

		row := line.Value
		if line.Damage != nil && mayBeMessage(row.Type) {
			h.damage = cmp.Or(h.damage, line.Damage)
		}
		h.created = cmp.Or(h.created, int64(row.Timestamp))
		if row.Type != "user" && row.Type != "assistant" {
			continue
		}
		if h.first.Directory == "" {
			h.first = row
		}

		// A forked subagent begins where its copy of its parent ends.
		if inheriting {
			if !of.beginsWith(row.Message.Content) {
				continue
			}
			inheriting = false
			h.created = cmp.Or(int64(row.Timestamp), h.created)
		}

		if row.Type == "user" {
			if kind, text := classify(typedText(row.Message.Content), row.sender); kind == transcript.Prompt {
				h.title.Offer(text)
			}
		}

		// A subagent has one task, and the model's answer shows that it is not coming.
		isPastTask := of.agentID != "" && row.Type == "assistant"
		if h.first.Directory != "" && (h.title.Settled() || isPastTask) {
			break
		}
	}
	return h, nil
}

// headOf is zero for a file that cannot be read.
func headOf(path string) head {
	file := &jsonl.File{Path: path}
	defer file.Close()

	h, _ := readHead(file, subagent{})
	return h
}

// describe reads a transcript's head and tail, and a subagent's metadata.
func (s *store) describe(file *jsonl.File) (sessionstore.Record, error) {
	path := file.Path
	rootID, hasRoot := rootInPath(path)
	_, isSubagent := agentInName(path)
	if !hasRoot && !isSubagent {
		return sessionstore.Record{}, sessionstore.ErrNotSession
	}

	meta, err := readSubagent(path)
	if err != nil {
		return sessionstore.Record{}, err
	}

	h, err := readHead(file, meta)
	if err != nil {
		return sessionstore.Record{}, err
	}
	last, err := jsonl.Last(file, func(row placed) bool { return row.Timestamp != 0 && row.Directory != "" })
	if err != nil {
		return sessionstore.Record{}, err
	}

	// A subagent of 2.0 names its root only in its rows.
	if !hasRoot {
		rootID, hasRoot = trailer.ParseID(h.first.SessionID)
	}
	isEmpty := h.first.Type == "" && last.Timestamp == 0
	if !hasRoot || isEmpty {
		return sessionstore.Record{}, cmp.Or(h.damage, sessionstore.ErrNotSession)
	}

	created := cmp.Or(h.created, int64(last.Timestamp))
	record := sessionstore.Record{FirstEvent: int64(h.first.Timestamp), Session: sessionstore.Session{
		ID:       rootID,
		RootID:   rootID,
		Title:    h.title.String(),
		Time:     sessionstore.Time{Created: created, Updated: max(created, int64(last.Timestamp))},
		Location: sessionstore.Location{Directory: cmp.Or(h.first.Directory, last.Directory)},
		Metadata: sessionstore.Metadata{Version: cmp.Or(last.Version, h.first.Version)},
	}}

	if isSubagent {
		meta.place(&record.Session)
	} else {
		err = addTitle(file, &record.Session)
		if err == nil && last.Directory != h.first.Directory {
			err = followMove(file, &record.Session)
		}
	}

	s.joinTeam(&record.Session, path, h)
	return record, err
}

// placed is the part of a row that says when and where it was written.
type placed struct {
	Timestamp jsonl.Millis `json:"timestamp"`
	Directory string       `json:"cwd"`
	Version   string       `json:"version"`
}

// joinTeam puts a teammate, with its own subagents, under its lead. start is the head of the transcript at path.
func (s *store) joinTeam(session *sessionstore.Session, path string, start head) {
	if owner, _, isNested := strings.Cut(path, subagentsDir); isNested && session.ParentID != "" {
		path = owner + ".jsonl"
		start = s.ownerHead(path)
	}

	leadID, hasLead := rootInPath(s.teams.leadOf(path, start))
	if !hasLead {
		return
	}
	if session.ParentID == "" {
		session.ParentID = leadID
		session.Name = start.first.Name
	}
	session.RootID = leadID
}

// placedHead is the head of the transcript at a path.
type placedHead struct {
	path string
	head
}

// ownerHead is [headOf] for a session with subagents. Those are loaded one after another, so it keeps the last answer.
func (s *store) ownerHead(path string) head {
	if last := s.lastOwner.Load(); last != nil && last.path == path {
		return last.head
	}

	start := headOf(path)
	if hasBegun := start.first.Type != ""; hasBegun {
		s.lastOwner.Store(&placedHead{path, start})
	}
	return start
}

// addTitle looks only near the end, where Claude Code keeps repeating a session's title.
func addTitle(file *jsonl.File, root *sessionstore.Session) error {
	type titleRow struct {
		Custom    string `json:"customTitle"`
		Generated string `json:"aiTitle"`
	}
	rows, err := jsonl.Marked[titleRow](file, `Title"`)

	// The user's title stands, even if one is generated later.
	var custom string
	for _, row := range rows {
		custom = cmp.Or(row.Custom, custom)
		root.Title = cmp.Or(custom, row.Generated, root.Title)
	}
	return err
}

// followMove gives a root the directory to which it was last moved, which is where it can be resumed.
func followMove(file *jsonl.File, root *sessionstore.Session) error {
	type moveRow struct {
		Directory string `json:"relocatedCwd"`
	}
	rows, err := jsonl.Marked[moveRow](file, `"relocatedCwd"`)

	for _, row := range rows {
		root.Location.Directory = cmp.Or(row.Directory, root.Location.Directory)
	}
	return err
}
