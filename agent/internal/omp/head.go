package omp

import (
	"cmp"
	"fmt"
	"io/fs"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/sessionid"
	"provenance/internal/parse/prompt"
	"provenance/sessionstore"
	"provenance/transcript"
)

const (
	// headLimit leaves room for the system prompt that comes before a subagent's first prompt.
	headLimit = 256 << 10
	// systemPrompt starts the longest line of a head, which says nothing that the index needs.
	systemPrompt = `{"type":"session_init",`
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
	header summary
	// alias is the id that a user chose.
	alias string
	// title is the current one: omp rewrites it in a slot above the header, and pi appends it.
	title   string
	hasSlot bool
	prompts prompt.Title
	// injected is all that tells about a session that no person asked anything, such as the advisor.
	injected   string
	firstEvent int64
	byPi       bool
}

func (h *head) hasHeader() bool { return h.header.Type != "" }

// hasTitle reports whether no later prompt could give a better title.
func (h *head) hasTitle() bool { return h.prompts.Settled() }

// readHead reads until it has enough, or to the limit.
func readHead(file *jsonl.File, hasEnough func(*head) bool) (head, error) {
	var h head
	var damage error
	for line, err := range jsonl.Head[summary](file, headLimit, systemPrompt) {
		if err != nil {
			return h, err
		}

		switch entry := line.Value; {
		case line.Damage != nil:
			damage = cmp.Or(damage, line.Damage)
		case entry.Type == "title":
			h.title = entry.Title
			h.hasSlot = true
		case entry.Type == "session" && !h.hasHeader():
			h.header = entry
		case !h.hasHeader() && !h.hasSlot && damage == nil:
			return h, sessionstore.ErrNotSession // it starts like no transcript of these agents
		default:
			h.add(entry, file.Path)
		}

		if hasEnough(&h) {
			break
		}
	}
	if !h.hasHeader() {
		return h, cmp.Or(damage, sessionstore.ErrNotSession)
	}

	if h.header.ID == "" {
		return h, fmt.Errorf("%s: the header has no id", file.Path)
	}
	h.header.ID, h.alias = sessionid.OfRoot(fmt.Sprint(h.header.Timestamp), h.header.ID)
	return h, nil
}

// add takes an entry below the header.
func (h *head) add(entry summary, path string) {
	h.firstEvent = cmp.Or(h.firstEvent, int64(entry.Timestamp))
	h.title = cmp.Or(entry.Name, h.title)

	// The two agents may share a directory. pi has no slot for the title, and spells its model's field this way.
	if !h.hasSlot && entry.ModelID != "" {
		h.byPi = true
	}

	if kind, text := entry.underUsersName(path); kind == transcript.Prompt {
		h.prompts.Offer(text)
	} else {
		h.injected = cmp.Or(h.injected, text)
	}
}

func headerOf(stem string) (summary, error) {
	path := fileOf(stem)
	if path == "" {
		return summary{}, fs.ErrNotExist
	}

	file := &jsonl.File{Path: path}
	defer file.Close()

	h, err := readHead(file, (*head).hasHeader)
	if err != nil {
		return summary{}, err
	}
	return h.header, nil
}
