package copilot

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/sessionid"
	"provenance/internal/base/files"
	"provenance/internal/parse/prompt"
	"provenance/sessionstore"
	"provenance/trailer"
	"provenance/transcript"
)

// headLimit leaves room for the system prompts between a session's first prompts.
const headLimit = 4 << 20

// Load reads the head and tail of a root's log, and a subagent's rows.
func (a *source) Load(_ context.Context, locator string) (sessionstore.Record, error) {
	path, agentID := splitLocator(locator)
	rootID, ok := rootInPath(path)
	if !ok {
		return sessionstore.Record{}, sessionstore.ErrNotSession
	}

	file := &jsonl.File{Path: path}
	defer file.Close()

	record := sessionstore.Record{Session: sessionstore.Session{
		ID: rootID, RootID: rootID, Agent: a.Name(), Transcript: path,
	}}
	err := describeRoot(file, &record)
	if err == nil && agentID != "" {
		err = describeSubagent(file, agentID, &record)
	}
	if err != nil {
		return sessionstore.Record{}, err
	}

	return record, nil
}

func describeRoot(file *jsonl.File, record *sessionstore.Record) error {
	var title prompt.Title
	var firstPrompt string
	var damage error
	var hasSystemPrompt bool
	for line, err := range jsonl.Head[row](file, headLimit) {
		if err != nil {
			return err
		}

		row := line.Value
		data, _ := row.decode() // Events reports it
		damage = cmp.Or(damage, line.Damage)
		record.Time.Created = cmp.Or(record.Time.Created, int64(row.Timestamp))
		record.Location.Directory = cmp.Or(record.Location.Directory, data.Context.Directory)

		addMetadata(&record.Metadata, row.Type, data)

		kind, text := data.request(false)
		if row.Type == "user.message" && row.AgentID == "" && kind == transcript.Prompt {
			record.FirstEvent = cmp.Or(record.FirstEvent, int64(row.Timestamp))
			firstPrompt = cmp.Or(firstPrompt, data.text())
			title.Offer(text)
		}

		// The system prompt comes before the model's first answer, on either side of the first prompt.
		hasSystemPrompt = hasSystemPrompt || row.Type == "system.message" || row.Type == "assistant.message"
		if title.Settled() && hasSystemPrompt {
			break
		}
	}
	if record.Time.Created == 0 {
		return cmp.Or(damage, sessionstore.ErrNotSession)
	}

	workspace := readWorkspace(file.Path)
	record.Title = cmp.Or(workspace.title(firstPrompt), title.String())
	record.Location.Directory = cmp.Or(record.Location.Directory, workspace.Directory)

	last, err := jsonl.LastTime(file)
	record.Time.Updated = max(record.Time.Created, last)
	return err
}

func addMetadata(metadata *sessionstore.Metadata, rowType string, d data) {
	switch rowType {
	case "session.start":
		metadata.Version = d.Version
		metadata.Commit = d.Context.Commit
		if d.Context.Repository != "" {
			metadata.Remote = "https://" + cmp.Or(d.Context.Host, "github.com") + "/" + d.Context.Repository
		}
	case "system.message":
		// Copilot may tell its model to end commits with a trailer whose id is not that of the log.
		_, named, _ := strings.Cut(d.text(), "\nCopilot-Session: ")
		named, _, _ = strings.Cut(named, "\n")
		alias, _ := trailer.ParseID(strings.TrimSpace(named))
		metadata.Alias = cmp.Or(metadata.Alias, alias)
	}
}

type workspace struct {
	Directory string `yaml:"cwd"`
	Name      string `yaml:"name"`
	Summary   string `yaml:"summary"`
}

// readWorkspace is zero for a file that cannot be read: the log has all that is needed.
func readWorkspace(logPath string) (w workspace) {
	content, _ := files.Read(filepath.Join(filepath.Dir(logPath), workspaceName))
	_ = yaml.Unmarshal(content, &w)
	return w
}

// title is empty while the session's name is only the start of its first prompt.
func (w workspace) title(firstPrompt string) string {
	name := cmp.Or(w.Name, w.Summary)
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if strings.HasPrefix(oneLine(firstPrompt), strings.TrimRight(oneLine(name), ".…")) {
		return ""
	}
	return name
}

// describeSubagent turns the record of a root into that of one of its subagents.
func describeSubagent(file *jsonl.File, agentID string, record *sessionstore.Record) error {
	s, err := readSubagent(file, agentID)
	if err != nil {
		return err
	}

	record.ID = s.id(record.RootID)
	record.ParentID = record.RootID
	record.Name = cmp.Or(s.name, agentID)
	record.Title = cmp.Or(s.title.String(), record.Name)
	record.Time = s.time
	record.FirstEvent = 0
	record.Metadata.Alias = ""
	if s.parent == "" {
		return nil
	}

	parent, err := readSubagent(file, s.parent)
	record.ParentID = parent.id(record.RootID)
	return err
}

// subagent is what its rows say of it.
type subagent struct {
	agentID, sessionID string
	// parent is an agentId, and empty in a child of the root.
	parent, name string
	title        prompt.Title
	time         sessionstore.Time
}

// id prefers the id that the subagent's commands get, since a trailer may have that one.
func (s subagent) id(rootID string) string {
	if strings.EqualFold(s.sessionID, rootID) {
		return sessionid.OfSubagent(rootID, s.agentID)
	}
	return sessionid.OfSubagent(rootID, cmp.Or(s.sessionID, s.agentID))
}

func readSubagent(file *jsonl.File, agentID string) (subagent, error) {
	s := subagent{agentID: agentID}
	for row, err := range jsonl.Containing[row](file, agentID, strings.ToLower(agentID), strings.ToUpper(agentID)) {
		if err != nil {
			return s, err
		}
		if !strings.EqualFold(row.AgentID, agentID) {
			continue
		}

		s.time.Created = cmp.Or(s.time.Created, int64(row.Timestamp))
		s.time.Updated = max(s.time.Updated, int64(row.Timestamp))

		switch data, _ := row.decode(); row.Type { // Events reports damage
		case "subagent.started":
			s.parent = data.Parent
			s.name = cmp.Or(data.DisplayName, data.AgentName)
		case "session.usage_record":
			s.sessionID = cmp.Or(s.sessionID, data.Usage.Accounting.SessionID)
		case "user.message":
			s.title.Offer(data.text())
		}
	}
	return s, nil
}
