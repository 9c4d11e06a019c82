package hook

import "context"

// Agent is a coding agent, as the hook sees it.
type Agent interface {
	// Name is the agent's name in lower case. The trailer's key is derived from it.
	Name() string

	// Identify reads this process's environment. rootID is the well-formed id of the root session
	// that started the process, or empty. marked is true when the agent started the process,
	// even though it may not have said in which session. Identify is quick, writes nothing
	// and does not read a transcript's body.
	Identify(ctx context.Context) (rootID string, marked bool)

	// Variables are those of which one must be set for Identify to return a session, or to report a mark.
	// Without any of them, the installed script does not start the program for a plain commit.
	Variables() []string

	// Extensions returns the files that the agent, as it is set up for this user, must load for
	// Identify to work.
	Extensions() []Extension
}

// Extension is a file that an agent loads, and that publishes its session to the commands it runs.
type Extension struct {
	Path    string
	Content []byte
	// Ignorable is true if the agent silently skips the file when an ignore rule of git matches it.
	Ignorable bool
}
