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
