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

// PowerShell is a value of [Event.Shell].
const PowerShell = "powershell"

// Event is one step of a session.
type Event struct {
	// Seq comes from the event's place in the agent's own file or table. It starts above
	// zero, rises, may have gaps, and does not change when the transcript grows.
	Seq int64 `json:"seq"`
	// Time and EndTime are Unix milliseconds. A call that has no result yet has no EndTime.
	Time    int64 `json:"time"`
	EndTime int64 `json:"endTime,omitempty"`
	Kind    Kind  `json:"kind"`
	// Text belongs to prompts, replies and notes. On a call, it is what the person typed while
	// refusing it, where the agent's format leaves no place for a prompt of its own.
	Text string `json:"text,omitempty"`
	// Reasoning is the model's readable reasoning before this step. It never enters a snapshot.
	Reasoning string `json:"reasoning,omitempty"`

	// Tool is the agent's own name for the tool.
	Tool string `json:"tool,omitempty"`
	// CallID is the agent's id for the call. A fork's copy of a call has the original's.
	CallID string `json:"callID,omitempty"`
	// Command is the shell command or program text that the call ran, in Directory.
	Command   string `json:"command,omitempty"`
	Directory string `json:"directory,omitempty"`
	// Shell is [PowerShell] if Command is written for that, and otherwise empty.
	Shell string `json:"shell,omitempty"`
	// Input is the arguments, as JSON, of a call that Command, Edits and Reads do not describe.
	Input  string `json:"input,omitempty"`
	Output string `json:"output,omitempty"`
	// Failed marks a call that failed, and a note about a part of the transcript that could not be read.
	Failed bool `json:"failed,omitempty"`
	// ExitCode is that of a failed command, where the agent recorded one.
	ExitCode int `json:"exitCode,omitempty"`
	// ExitUnknown marks a command that ended, though the agent did not record how.
	ExitUnknown bool `json:"exitUnknown,omitempty"`
	// Refused marks a failed call that never ran: a person, a rule or a hook declined it.
	Refused bool `json:"refused,omitempty"`
	// Unstarted marks a failed command that never ran for another reason, such as a malformed call.
	Unstarted bool `json:"unstarted,omitempty"`
	// Unknown marks a call, or a note in place of a row, that was not understood and may hide an edit or a command.
	Unknown bool `json:"unknown,omitempty"`

	Edits []Edit `json:"edits,omitempty"`
	// Reads holds the paths of the files whose contents Output shows.
	Reads []string `json:"reads,omitempty"`
	// Repeats holds the CallIDs of the calls whose text this event may show again: those that a
	// script made, or the one whose background job it reports on.
	Repeats []string `json:"repeats,omitempty"`

	// Model made the reply or the call. On a note, it is the model of a side call, such as one for a title.
	Model string `json:"model,omitempty"`
	// Usage is on one event of each model response, so that a sum counts the response once.
	Usage Usage `json:"usage,omitzero"`
	// Copied marks history that a fork or a subagent took over from another session.
	Copied bool `json:"copied,omitempty"`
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

// Sub returns what u counts beyond other.
func (u Usage) Sub(other Usage) Usage {
	return Usage{
		Input:      u.Input - other.Input,
		Output:     u.Output - other.Output,
		CacheRead:  u.CacheRead - other.CacheRead,
		CacheWrite: u.CacheWrite - other.CacheWrite,
		Cost:       u.Cost - other.Cost,
	}
}

// Beyond is [Usage.Sub], with zero for each count that other has more of.
func (u Usage) Beyond(other Usage) Usage {
	d := u.Sub(other)
	return Usage{max(d.Input, 0), max(d.Output, 0), max(d.CacheRead, 0), max(d.CacheWrite, 0), max(d.Cost, 0)}
}

// RoughSize is about how many bytes e takes, in memory or as JSON.
func (e Event) RoughSize() int {
	const fixedFields = 200

	size := fixedFields + len(e.Text) + len(e.Reasoning) + len(e.Command) + len(e.Input) + len(e.Output)
	for _, edit := range e.Edits {
		size += len(edit.Old) + len(edit.New)
	}
	return size
}

// Ran reports whether e is a call that started.
func (e Event) Ran() bool { return e.Kind == Tool && !e.Refused && !e.Unstarted }

// Running reports whether e is a call whose result is not in the transcript.
func (e Event) Running() bool { return e.Kind == Tool && e.EndTime == 0 }

// Unreadable reports whether e stands for a damaged part of the transcript. Text names the place and the cause.
func (e Event) Unreadable() bool { return e.Kind == Note && e.Failed }

// Asks reports whether the Text of e is a prompt.
func (e Event) Asks() bool { return e.Kind == Prompt || (e.Kind == Tool && e.Text != "") }
