package copilot

import (
	"strings"

	"provenance/agent/internal/jsonl"
	"provenance/agent/internal/markup"
	"provenance/transcript"
)

// row is a line of a log. Its data has another shape for each type, so that is decoded once the type is known.
type row struct {
	Type      string       `json:"type"`
	Timestamp jsonl.Millis `json:"timestamp"`
	// AgentID is empty in the root's own rows.
	AgentID string    `json:"agentId"`
	Data    jsonl.Raw `json:"data"`
}

// data has the fields of every type of row that is understood.
type data struct {
	// session.start, session.resume, session.context_changed
	Context struct {
		Directory string `json:"cwd"`
		Host      string `json:"repositoryHost"`
		// Repository is OWNER/NAME.
		Repository string `json:"repository"`
		Commit     string `json:"headCommit"`
	} `json:"context"`
	Version   string `json:"copilotVersion"`
	Directory string `json:"cwd"`

	// user.message, assistant.message, system.notification
	Content      *string `json:"content"`
	Reasoning    string  `json:"reasoningText"`
	Source       string  `json:"source"`
	IsAutopilot  bool    `json:"isAutopilotContinuation"`
	Model        string  `json:"model"`
	OutputTokens int64   `json:"outputTokens"`
	Kind         struct {
		ShellID  string `json:"shellId"`
		ExitCode *int   `json:"exitCode"`
	} `json:"kind"`

	// tool.execution_start, tool.user_requested, tool.execution_complete
	CallID    string    `json:"toolCallId"`
	Tool      string    `json:"toolName"`
	Arguments jsonl.Raw `json:"arguments"`
	Success   bool      `json:"success"`
	Result    struct {
		Content string `json:"content"`
	} `json:"result"`
	Error jsonl.Raw `json:"error"`
	Shell struct {
		ExitCode *int `json:"exitCode"`
	} `json:"shellExecution"`

	// subagent.started
	Parent      string `json:"parentId"`
	DisplayName string `json:"agentDisplayName"`
	AgentName   string `json:"agentName"`

	Usage      usage  `json:"usage"`          // session.usage_record
	Summary    string `json:"summaryContent"` // session.compaction_complete
	Compaction usage  `json:"compactionTokensUsed"`
	Message    string `json:"message"` // session.error
	// Totals is what each model has spent, in subagents too, at a session.shutdown.
	Totals map[string]struct {
		Usage usage `json:"usage"`
	} `json:"modelMetrics"`
}

// decode returns the row's data. With an error, that has the fields before the one at fault.
func (r row) decode() (d data, err error) {
	if len(r.Data) > 0 {
		err = jsonl.Unmarshal(r.Data, &d)
	}
	return d, err
}

func (d data) text() string {
	if d.Content == nil {
		return ""
	}
	return *d.Content
}

// kind tells a prompt from what Copilot, a skill or another agent put in the user's place.
func (d data) kind(inSubagent bool) transcript.Kind {
	isTask := inSubagent && strings.HasPrefix(d.Source, "agent-")
	isTyped := d.Source == "" || d.Source == "user"
	if d.IsAutopilot || markup.IsNotice(d.text()) || (!isTyped && !isTask) {
		return transcript.Note
	}
	return transcript.Prompt
}

// request returns the kind and the text of a user.message.
func (d data) request(inSubagent bool) (transcript.Kind, string) {
	if d.kind(inSubagent) == transcript.Note {
		return transcript.Note, d.text()
	}
	return transcript.Prompt, markup.Request(d.text())
}

type usage struct {
	Model string `json:"model"`
	// Input includes what was read from the cache and written to it.
	Input      int64 `json:"inputTokens"`
	Output     int64 `json:"outputTokens"`
	CacheRead  int64 `json:"cacheReadTokens"`
	CacheWrite int64 `json:"cacheWriteTokens"`
	Accounting struct {
		// SessionID is what the commands of the root or subagent get as theirs.
		SessionID string `json:"sourceSessionId"`
	} `json:"accounting"`
}

func (u usage) tokens() transcript.Usage {
	return transcript.Usage{
		Input:      max(u.Input-u.CacheRead-u.CacheWrite, 0),
		Output:     u.Output,
		CacheRead:  u.CacheRead,
		CacheWrite: u.CacheWrite,
	}
}
