// Package sessionstore indexes the sessions of coding agents in SQLite, and lists them with a
// parent filter that applies before the page is cut.
//
// The agents' own files are the truth: the index holds no transcript, and can be deleted at any
// time. [Store.Refresh] and [Store.RefreshTrees] bring it up to date; [Store.List] only queries.
package sessionstore

// Session is one conversation with an agent: a root, or a subagent at any depth.
type Session struct {
	ID string `json:"id"`
	// ParentID is empty for a root. A fork is a root.
	ParentID string `json:"parentID,omitempty"`
	RootID   string `json:"rootID"`
	Agent    string `json:"agent"`
	// Name is what a subagent is called within its tree.
	Name string `json:"name,omitempty"`
	// Title falls back to the first prompt.
	Title    string   `json:"title"`
	Time     Time     `json:"time"`
	Location Location `json:"location"`
	// ProjectID stands for a repository with all its worktrees. Subpath is the directory inside it.
	ProjectID string `json:"projectID"`
	Subpath   string `json:"subpath,omitempty"`
	// Transcript is the path of the agent's file, where the session has one.
	Transcript string `json:"transcript,omitempty"`
	// Metadata stays on this machine.
	Metadata Metadata `json:"-"`
}

// Metadata is what only some agents record of a session. Each field may be empty.
type Metadata struct {
	// Remote is the URL of the repository's remote, without credentials, and Commit was its HEAD at the start.
	Remote string `json:"remote,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Version is the release of the agent.
	Version string `json:"version,omitempty"`
	// Alias is another id by which the agent knows the session, such as one that its user chose.
	Alias string `json:"alias,omitempty"`
}

// Time holds Unix milliseconds, taken from the transcript's entries.
type Time struct {
	Created int64 `json:"created"`
	Updated int64 `json:"updated"`
}

// Location says where a session ran.
type Location struct {
	Directory   string `json:"directory"`
	WorkspaceID string `json:"workspaceID,omitempty"`
}
