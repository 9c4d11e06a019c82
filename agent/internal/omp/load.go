package omp

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"io/fs"
	"path/filepath"
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/internal/prompt"
	"provenance/sessionstore"
	"provenance/trailer"
	"provenance/transcript"
)

const (
	// headLimit leaves room for the system prompt that comes before a subagent's first prompt.
	headLimit = 256 << 10
	// systemPrompt starts the longest line of a head, which says nothing that the index needs.
	systemPrompt = `{"type":"session_init",`
	// nameLimit is how far from the end pi's name for a session is looked for.
	nameLimit = 32 << 10
)

// summary is the part of an entry that the index needs.
type summary struct {
	sender
	Type       string       `json:"type"`
	ID         string       `json:"id"`
	Timestamp  jsonl.Millis `json:"timestamp"`
	Directory  string       `json:"cwd"`
	Title      string       `json:"title"`
	Name       string       `json:"name"`
	ModelID    string       `json:"modelId"`
	CustomType string       `json:"customType"`
	Details    jsonl.Raw    `json:"details"`
	Message    struct {
		sender
		Role    string     `json:"role"`
		Content jsonl.Text `json:"content"`
	} `json:"message"`
}

// underUsersName returns the kind and the text of what the entry says under the user's name, if anything.
func (s summary) underUsersName(path string) (transcript.Kind, string) {
	switch {
	case s.CustomType == skillPrompt && s.Attribution != "agent":
		return transcript.Prompt, typedSkill(s.Details)
	case s.Message.Role == "user":
		return classify(string(s.Message.Content), s.Message.sender, isSubagent(path))
	default:
		return transcript.Note, ""
	}
}

// head is what the start of a transcript says.
type head struct {
	summary // the header
	// title is the current one: omp rewrites it in a slot above the header, and pi appends it.
	title   string
	prompts prompt.Title
	// injected is all that tells about a session that no person asked anything, such as the advisor.
	injected   string
	firstEvent int64
	byPi       bool
}

// readHead reads as far as the header or, with toPrompt, the prompt that gives a title.
func readHead(file *jsonl.File, toPrompt bool) (head, error) {
	var h head
	var hasSlot bool
	var damage error
	for line, err := range jsonl.Head[summary](file, headLimit, systemPrompt) {
		if err != nil {
			return h, err
		}
		entry := line.Value
		switch {
		case line.Damage != nil:
			damage = cmp.Or(damage, line.Damage)
		case entry.Type == "title":
			h.title, hasSlot = entry.Title, true
		case h.Type == "" && entry.Type == "session":
			h.summary = entry
		case h.Type == "" && !hasSlot && damage == nil:
			return h, sessionstore.ErrNotSession
		default:
			h.firstEvent = cmp.Or(h.firstEvent, int64(entry.Timestamp))
			h.byPi = h.byPi || !hasSlot && entry.ModelID != ""
			h.title = cmp.Or(entry.Name, h.title)
			if kind, text := entry.underUsersName(file.Path); kind == transcript.Prompt {
				h.prompts.Offer(text)
			} else {
				h.injected = cmp.Or(h.injected, text)
			}
		}
		if (h.Type != "" && !toPrompt) || h.prompts.Settled() {
			break
		}
	}
	if h.Type == "" {
		return h, cmp.Or(damage, sessionstore.ErrNotSession)
	}
	id, ok := trailer.ParseID(h.ID)
	if !ok {
		return h, fmt.Errorf("%s: the header's id %.80q is not a session id", file.Path, h.ID)
	}
	h.ID = id
	return h, nil
}

func headerOf(stem string) (summary, error) {
	path := fileOf(stem)
	if path == "" {
		return summary{}, fs.ErrNotExist
	}
	file := &jsonl.File{Path: path}
	defer file.Close()
	h, err := readHead(file, false)
	if err != nil {
		return summary{}, err
	}
	return h.summary, nil
}

// Load reads a transcript's head and tail, and the headers of a subagent's parent and root.
func (a *Agent) Load(_ context.Context, path string) (sessionstore.Record, error) {
	file := &jsonl.File{Path: path}
	defer file.Close()
	h, err := readHead(file, true)
	if err != nil {
		return sessionstore.Record{}, err
	}
	created := cmp.Or(int64(h.Timestamp), h.firstEvent)
	record := sessionstore.Record{FirstEvent: h.firstEvent, Session: sessionstore.Session{
		ID:         h.ID,
		Agent:      a.name,
		Time:       sessionstore.Time{Created: created},
		Location:   sessionstore.Location{Directory: h.Directory},
		Transcript: path,
	}}
	if err := a.place(&record.Session, stemOf(path)); err != nil {
		return sessionstore.Record{}, err
	}
	last, err := jsonl.Last(file, func(entry timed) bool { return entry.Timestamp != 0 })
	if err == nil && h.byPi {
		var named summary
		named, err = jsonl.LastWithin(file, nameLimit, func(entry summary) bool { return entry.Type == "session_info" })
		record.Agent, h.title = "pi", cmp.Or(named.Name, h.title)
	}
	record.Title = cmp.Or(h.title, h.Title, h.prompts.String(), h.injected)
	record.Time.Updated = max(created, int64(last.Timestamp))
	record.ProjectID, record.Subpath = a.projects.Of(h.Directory)
	return record, err
}

type timed struct {
	Timestamp jsonl.Millis `json:"timestamp"`
}

// place fills in where a session stands in its tree.
func (a *Agent) place(session *sessionstore.Session, stem string) error {
	root := rootStem(stem)
	if stem == root {
		// The name is what the hook stamped.
		named, _ := idInName(stem)
		session.ID = cmp.Or(named, session.ID)
		session.RootID = session.ID
		return nil
	}
	// A root's file may be gone or damaged while its name still gives the id.
	rootHeader, err := a.rootHeader(root)
	named, isNamed := idInName(root)
	if err != nil && !isNamed {
		return err
	}
	if session.Time.Created != 0 && session.Time.Created < int64(rootHeader.Timestamp) {
		return sessionstore.ErrNotSession // a fork copied it, id and all
	}
	session.RootID = cmp.Or(named, rootHeader.ID)
	// A grandchild's file repeats its parent's name: Beta/Beta.Gamma.jsonl.
	session.Name = strings.TrimPrefix(filepath.Base(stem), filepath.Base(filepath.Dir(stem))+".")
	session.ParentID, err = parentID(stem, root)
	return err
}

// stemHeader is a header with the stem that it was read from.
type stemHeader struct {
	stem string
	summary
}

// rootHeader remembers the last few headers, since a root's subagents are loaded at about the same time.
func (a *Agent) rootHeader(stem string) (summary, error) {
	slot := &a.lastRoots[crc32.ChecksumIEEE([]byte(stem))%uint32(len(a.lastRoots))]
	if last := slot.Load(); last != nil && last.stem == stem {
		return last.summary, nil
	}
	header, err := headerOf(stem)
	if _, named := idInName(stem); named && err == nil {
		slot.Store(&stemHeader{stem, header})
	}
	return header, err
}
