package view

import (
	"cmp"
	"context"

	"provenance/internal/privacy"
	"provenance/internal/session/activity"
	"provenance/resolver"
	"provenance/sessionstore"
	"provenance/transcript"
)

// Reader makes the views that quote transcripts. All that it returns has passed its Gate.
type Reader struct {
	Gate *privacy.Gate
	// Rules say which commands are checks.
	Rules activity.Rules
}

// Mark is a kind of step that a timeline draws, and its class in the style sheet. Other steps have none.
type Mark string

// The marks.
const (
	MarkPrompt  Mark = "prompt"
	MarkEdit    Mark = "edit"
	MarkSuspect Mark = "suspect"
	MarkPassed  Mark = "passed"
	MarkUnknown Mark = "unknown"
	MarkFailed  Mark = "failed"
	MarkCommit  Mark = "commit"
)

// Step is an event as a page shows it.
type Step struct {
	transcript.Event
	// Session is the one that took the step, and Started has the subagents that began just after it.
	Session *sessionstore.Session
	Started []sessionstore.Session
	// IsOfSubagent is true if it is listed on the page of a session above its own.
	IsOfSubagent bool
	Mark         Mark
	// Flag is what the report says of this very step.
	Flag string
	// Skipped counts the events that were left out just before this one.
	Skipped int
	// IsOpen is true if it is shown unfolded. IsTarget is true of the step that the page's address names, which is also uncut.
	IsOpen, IsTarget bool
}

// stepOf does not redact.
func (r Reader) stepOf(event transcript.Event, flag Flag) Step {
	return Step{Event: event, Mark: cmp.Or(flag.Mark, r.markOf(event)), Flag: flag.Text}
}

func (r Reader) markOf(event transcript.Event) Mark {
	check, isCheck := r.Rules.Check(event)
	switch {
	case event.Asks():
		return MarkPrompt
	case check.Outcome == activity.Failed:
		return MarkFailed
	case check.Outcome == activity.Passed:
		return MarkPassed
	case !event.Failed && isEdit(event):
		return MarkEdit
	case isCheck:
		return MarkUnknown
	default:
		return ""
	}
}

// Member is a session with its depth in its tree.
type Member struct {
	Session sessionstore.Session
	Depth   int
}

// membersOf returns a tree's sessions, each followed by its subagents. They are not redacted.
// If the true root's transcript is gone, the tree starts at a subagent.
func (r Reader) membersOf(ctx context.Context, tree resolver.Tree) ([]Member, error) {
	sessions, err := r.Gate.StoreOf(tree).Tree(ctx, cmp.Or(tree.Root.RootID, tree.Root.ID))
	isPresent := map[string]bool{}
	for _, session := range sessions {
		isPresent[session.ID] = true
	}

	children := map[string][]sessionstore.Session{}
	for _, session := range sessions {
		parent := session.ParentID
		switch {
		case session.ID == tree.Root.ID:
			parent = ""
		case !isPresent[parent]:
			parent = session.RootID // its parent's transcript is gone
		}
		children[parent] = append(children[parent], session)
	}

	var members []Member
	var descend func(parent string, depth int)
	descend = func(parent string, depth int) {
		for _, session := range children[parent] {
			members = append(members, Member{session, depth})
			descend(session.ID, depth+1)
		}
	}
	descend("", 0)
	return members, err
}
