// Package transcript is the one event model that every agent's format is read into.
//
// Snapshots store these types as JSON, so a field is never renamed or given a new meaning.
// All text in an event is untrusted.
package transcript

// Kind says what an event is.
type Kind string

// The kinds of event.
const (
	Prompt Kind = "prompt" // what a person, or a parent agent, asked
	Reply  Kind = "reply"  // what the model said
	Tool   Kind = "tool"   // a call with its result, or a command that the user typed
	Note   Kind = "note"   // a compaction, a model error, an unreadable line
)

// Event is one step of a session.
type Event struct {
	// Seq comes from the event's place in the agent's own file or table. It starts above
	// zero, rises, may have gaps, and does not change when the transcript grows.
	Seq int64 `json:"seq"`
	// Time and EndTime are Unix milliseconds. A call that has no result yet has no EndTime.
	Time    int64 `json:"time"`
	EndTime int64 `json:"endTime,omitempty"`
	Kind    Kind  `json:"kind"`
	// Text belongs to prompts, replies and notes.
	Text string `json:"text,omitempty"`

	// Tool is the agent's own name for the tool.
	Tool string `json:"tool,omitempty"`
	// CallID is the agent's id for the call. A fork's copy of a call has the original's.
	CallID string `json:"callID,omitempty"`
	// Command is the shell command or program text that the call ran, in Directory.
	Command   string `json:"command,omitempty"`
	Directory string `json:"directory,omitempty"`
	// Input is the arguments, as JSON, of a call that Command, Edits and Reads do not describe.
	Input  string `json:"input,omitempty"`
	Output string `json:"output,omitempty"`
	// Failed marks a call that failed, and a note about a part of the transcript that could not be read.
	Failed bool `json:"failed,omitempty"`
	// ExitCode is that of a failed command, where the agent recorded one.
	ExitCode int    `json:"exitCode,omitempty"`
	Edits    []Edit `json:"edits,omitempty"`
	// Reads holds the paths of the files whose contents Output shows.
	Reads []string `json:"reads,omitempty"`

	Model string `json:"model,omitempty"`
	// Usage is on one event of each model response, so that a sum counts the response once.
	Usage Usage `json:"usage,omitzero"`
	// Copied marks history that a fork or a subagent took over from another session.
	Copied bool `json:"copied,omitempty"`
}

// Edit is a change to one file: Old was replaced by New. Old is empty when the whole file
// was written. Path is absolute, or relative to the event's Directory.
type Edit struct {
	Path string `json:"path"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

// Usage counts tokens. Cost is in US dollars, and zero where the agent records none.
type Usage struct {
	Input      int64   `json:"input,omitempty"`
	Output     int64   `json:"output,omitempty"`
	CacheRead  int64   `json:"cacheRead,omitempty"`
	CacheWrite int64   `json:"cacheWrite,omitempty"`
	Cost       float64 `json:"cost,omitempty"`
}

// Add returns the sum of u and other.
func (u Usage) Add(other Usage) Usage {
	return Usage{
		Input:      u.Input + other.Input,
		Output:     u.Output + other.Output,
		CacheRead:  u.CacheRead + other.CacheRead,
		CacheWrite: u.CacheWrite + other.CacheWrite,
		Cost:       u.Cost + other.Cost,
	}
}

// Running reports whether e is a call whose result is not in the transcript.
func (e Event) Running() bool { return e.Kind == Tool && e.EndTime == 0 }

// Unreadable reports whether e stands for a damaged part of the transcript. Text names the place and the cause.
func (e Event) Unreadable() bool { return e.Kind == Note && e.Failed }
