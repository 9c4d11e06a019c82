package codex

import (
	"cmp"
	"fmt"
	"path"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/sessionstore"
	"provenance/trailer"
	"provenance/transcript"
)

// maxDepth ends a chain of parents, or of a fork's sources, that leads in a circle.
const maxDepth = 100

// header is the first line's payload. A later session_meta line belongs to copied history.
type header struct {
	lineage
	ID         string       `json:"id"`
	Root       string       `json:"session_id"`
	Timestamp  jsonl.Millis `json:"timestamp"`
	Directory  string       `json:"cwd"`
	Source     jsonl.Raw    `json:"source"`
	ForkedFrom string       `json:"forked_from_id"`
	Version    string       `json:"cli_version"`
	Git        struct {
		Commit string `json:"commit_hash"`
		Remote string `json:"repository_url"`
	} `json:"git"`
	// HistoryMode is "paginated" where every command and patch has an item.
	HistoryMode string `json:"history_mode"`
	// OwnHistoryStart is the ordinal at which a subagent's copy of its parent's history ends.
	OwnHistoryStart int64 `json:"subagent_history_start_ordinal"`
	// Base is the history of a fork, or that before a revert, which stays in another rollout.
	Base struct {
		Thread string `json:"thread_id"`
		End    uint32 `json:"end_ordinal_exclusive"`
	} `json:"history_base"`
	// bare marks the earliest format, whose lines are payloads, with no time and no directory.
	bare bool
	// role is that of a thread which Codex starts by itself, such as "review".
	role string
}

// guardianRole is that of the thread which decides, in the person's place, whether a risky call may run.
const guardianRole = "guardian"

// lineage is in a subagent's header, and in older releases only inside its source.
type lineage struct {
	Parent    string `json:"parent_thread_id"`
	Nickname  string `json:"agent_nickname"`
	AgentPath string `json:"agent_path"`
}

// firstLine has the header as its payload or, in the earliest format, is the header itself.
type firstLine struct {
	Type      string       `json:"type"`
	ID        string       `json:"id"`
	Timestamp jsonl.Millis `json:"timestamp"`
	Payload   header       `json:"payload"`
}

func readHeader(name string) (header, error) {
	file := &jsonl.File{Path: name}
	defer file.Close()

	for line, err := range jsonl.Head[firstLine](file, headLimit) {
		if err = cmp.Or(err, line.Damage); err != nil {
			return header{}, err
		}
		return line.Value.header(name)
	}
	return header{}, sessionstore.ErrNotSession // Codex has only just created it
}

func (first firstLine) header(file string) (header, error) {
	h := first.Payload
	h.bare = first.Type == "" && first.ID != ""
	if !h.bare && first.Type != "session_meta" {
		return header{}, fmt.Errorf("%s: the first line is not a session_meta", file)
	}

	h.ID = cmp.Or(h.ID, first.ID)
	h.Timestamp = cmp.Or(h.Timestamp, first.Timestamp)
	h.takeLineageFromSource()
	h.normalizeIDs(file)

	if h.ID == "" {
		return header{}, fmt.Errorf("%s: neither the name nor the first line has a session id", file)
	}
	return h, nil
}

// takeLineageFromSource fills in what older releases keep only there.
func (h *header) takeLineageFromSource() {
	var source struct {
		Subagent struct {
			Spawn lineage `json:"thread_spawn"`
			Other string  `json:"other"`
		} `json:"subagent"`
	}
	_ = jsonl.Unmarshal(h.Source, &source) // a root's source is a string
	var plain struct {
		Role string `json:"subagent"`
	}
	_ = jsonl.Unmarshal(h.Source, &plain)
	h.role = cmp.Or(plain.Role, source.Subagent.Other)

	spawn := source.Subagent.Spawn
	h.Parent = cmp.Or(h.Parent, spawn.Parent)
	h.Nickname = cmp.Or(h.Nickname, spawn.Nickname)
	h.AgentPath = cmp.Or(h.AgentPath, spawn.AgentPath)
}

// normalizeIDs leaves every id canonical or empty. A root gets neither a Root nor a Parent.
func (h *header) normalizeIDs(file string) {
	named := threadInName(file)
	for _, id := range []*string{&named, &h.ID, &h.Root, &h.Parent, &h.Base.Thread} {
		*id, _ = trailer.ParseID(*id)
	}

	h.ID = cmp.Or(h.ID, named)
	if h.Root == h.ID {
		h.Root = ""
	}
	if h.Parent == "" || h.Parent == h.ID {
		h.Parent = h.Root
	}
}

// name prefers the task's name, which the parent chose, to the nickname that Codex drew.
func (h *header) name() string {
	switch {
	case h.Parent == "":
		return ""
	case h.role == guardianRole:
		return "approval review"
	case h.AgentPath != "":
		return path.Base(h.AgentPath)
	default:
		return cmp.Or(h.Nickname, h.role)
	}
}

// rootOf climbs through the parents' files when the header, as in older releases, does not name the root.
func (a *source) rootOf(h header) (string, error) {
	for range maxDepth + 1 {
		if h.Root != "" || h.Parent == "" {
			return cmp.Or(h.Root, h.ID), nil
		}

		parent, err := readHeader(a.find(h.Parent))
		if err != nil {
			return h.Parent, nil // the topmost that is known
		}
		h = parent
	}
	return "", fmt.Errorf("its chain of parents is a circle, or longer than the limit of %d", maxDepth)
}

// workplace takes the shell from the system, until a message names it: after a revert or a fork, none may.
func (h *header) workplace() workplace {
	if disk.IsWindowsPath(h.Directory) {
		return workplace{directory: h.Directory, shell: transcript.PowerShell}
	}
	return workplace{directory: h.Directory}
}
