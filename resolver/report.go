package resolver

import (
	"slices"

	"provenance/internal/trace/attribution"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Report is the answer for a commit or a range. All text in it is untrusted, and none is redacted.
type Report struct {
	Commits []Commit `json:"commits"`
}

// Commit is one commit with the sessions behind it.
type Commit struct {
	SHA     string `json:"sha"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
	// Time is the committer's. Both times are Unix milliseconds.
	Time       int64  `json:"time"`
	AuthorTime int64  `json:"authorTime"`
	Sessions   []Link `json:"sessions"`
	// Added counts the lines that the commit adds. It is zero if no session made it worth counting.
	Added int `json:"added,omitempty"`
	// DeletedTests and SkippedTests are what its diff takes away. DiffUnread says that it could not be read.
	// For a lone commit without a session, the diff may not have been looked at.
	DeletedTests []Test `json:"deletedTests,omitempty"`
	SkippedTests []Test `json:"skippedTests,omitempty"`
	DiffUnread   bool   `json:"diffUnread,omitempty"`
	// Absence says why a commit without Sessions is not traced.
	Absence
	// SearchFailed is true when some place that may have a session of the commit could not be
	// searched. Absence then says which, whether or not there are Sessions.
	SearchFailed bool `json:"searchFailed,omitempty"`

	attribution *attribution.Attribution
}

// Attribution says which edit wrote which line. It is nil if no session can have lines of the
// commit and nobody asked for them to be counted, and in a copy that was redacted.
func (c Commit) Attribution() *attribution.Attribution { return c.attribution }

// IsIncomplete reports whether a search for the commit failed, its diff could not be read, or a transcript that it names cannot be had.
func (c Commit) IsIncomplete() bool {
	return c.SearchFailed || c.DiffUnread || slices.ContainsFunc(c.Sessions, func(link Link) bool { return link.Status == Missing })
}

// LinkTo returns the commit's resolved link to a tree, or nil.
func (c Commit) LinkTo(rootID string) *Link {
	for i, link := range c.Sessions {
		if link.Status == Resolved && link.Root.ID == rootID {
			return &c.Sessions[i]
		}
	}
	return nil
}

// Basis is what a link between a commit and a session rests on.
type Basis string

// The bases of a link.
const (
	Trailer     Basis = "trailer"      // the message ends with the id
	Message     Basis = "message"      // the id stands elsewhere in the message, as after a squash
	PullRequest Basis = "pull-request" // a commit behind a forge's squash names the id
	Evidence    Basis = "evidence"     // a transcript shows this very commit being made
	Edits       Basis = "edits"        // the session wrote lines of the commit, and no call of it made the commit
)

// Status says whether a session's transcript was found.
type Status string

// The statuses of a link.
const (
	Resolved Status = "resolved"
	Missing  Status = "missing"
)

// Link ties a commit to a session.
type Link struct {
	// ID is the id as the commit gives it, which may be a subagent's own.
	ID     string `json:"id"`
	Agent  string `json:"agent"`
	Basis  Basis  `json:"link"`
	Status Status `json:"status"`
	// Absence is set when the status is Missing, and everything below when it is Resolved.
	Absence
	Tree
	// Children are all the direct children of the root, oldest first.
	Children []sessionstore.Session `json:"children,omitzero"`
	// Subagents counts the direct children of those Children that have any, by id.
	Subagents map[string]int `json:"subagents,omitempty"`
	// MadeBy is nil unless exactly one call is shown to have made the commit.
	MadeBy *Call `json:"madeBy,omitempty"`
	// Squashed are those commits behind a forge's squash that a call of this tree made, oldest first.
	Squashed []Squashed `json:"squashed,omitempty"`
	// Prompt is the last thing that the root was asked before the commit.
	Prompt *Prompt `json:"prompt,omitempty"`
	// Task is the same for the subagent that committed.
	Task *Prompt `json:"task,omitempty"`
	// Requests are the person's prompts behind the edits that are in the commit, oldest first, or else the last prompt.
	Requests []Request `json:"requests,omitempty"`
	// Lines counts the commit's added lines that are traced to this tree.
	Lines int `json:"lines,omitempty"`
	// Removed counts the same for the lines that it removes.
	Removed int `json:"removed,omitempty"`
	Checked
	// Files holds, by session id at any depth, the files changed with the agent's edit tools.
	Files map[string][]string `json:"files,omitempty"`
	Model string              `json:"model,omitempty"`
	// Usage is the whole tree's, from its start to the commit.
	Usage transcript.Usage `json:"usage,omitzero"`
	// UsageByModel is set in the place of Usage by a [Resolver.Log] that counts lines.
	UsageByModel map[string]transcript.Usage `json:"-"`
	// Until is the time, in Unix milliseconds, after which no step of the tree began that went into the commit.
	Until int64 `json:"-"`
	// Stretch is the part of a transcript that led to the commit.
	Stretch Stretch `json:"stretch,omitzero"`
	// Warnings name the parts of the tree that could not be read.
	Warnings []string `json:"warnings,omitempty"`
}

// Absence says why a transcript, or a session, cannot be had, and how to get it.
type Absence struct {
	Reason string `json:"reason,omitempty"`
	Hint   string `json:"hint,omitempty"`
	// Unlisted is true when a [Fetcher] reached its remote, and found nothing under the id.
	Unlisted bool `json:"-"`
}

// Step names an event.
type Step struct {
	SessionID string `json:"sessionID"`
	// Name is the subagent's, and empty for the root.
	Name string `json:"name,omitempty"`
	Seq  int64  `json:"seq"`
	Time int64  `json:"time"`
}

// Proof is what ties a call to a commit, beyond having run a command that commits at the commit's time.
type Proof string

// The proofs, strongest first.
const (
	ByHash    Proof = "hash"    // its output has the commit's hash
	BySubject Proof = "subject" // its command has the commit's subject
	// ByTrailer is for a call that shows no message, such as "git revert" or "omp commit", in the
	// tree that the commit's trailer names.
	ByTrailer Proof = "trailer"
)

// Call is the call that made a commit.
type Call struct {
	Step
	// ChildID is the direct child of the root in or under which the call ran, if any.
	ChildID string `json:"childID,omitempty"`
	Command string `json:"command"`
	Proof   Proof  `json:"proof"`
}

// Prompt is a prompt, cut short if it is long.
type Prompt struct {
	Step
	Text string `json:"text"`
}

// Request is a prompt of the person's.
type Request struct {
	Step
	Text string `json:"text"`
	// Question is the end of the reply that an answer such as "yes" is to.
	Question string `json:"question,omitempty"`
	// Lines counts the lines that were added or removed for it.
	Lines int `json:"lines,omitempty"`
	// Why has the quotes that best explain the largest of its edits, best first.
	Why []Quote `json:"why,omitempty"`
}

// Stretch is a session's events From one Seq To another, both included.
type Stretch struct {
	SessionID string `json:"sessionID"`
	From      int64  `json:"from"`
	To        int64  `json:"to"`
}

// Count returns how many links the report has, and how many of them are resolved.
func (r Report) Count() (links, resolved int) {
	for _, commit := range r.Commits {
		for _, link := range commit.Sessions {
			links++
			if link.Status == Resolved {
				resolved++
			}
		}
	}
	return links, resolved
}
