// Package activity says what a session did: what it was asked, which files it edited, which checks
// it ran and how they went, and which of its calls committed.
//
// It reads a transcript once, and keeps the little that reports need. Every other package asks
// here, so that they cannot disagree.
package activity

import (
	"cmp"
	"slices"
	"strings"

	"provenance/internal/parse/cilog"
	"provenance/internal/parse/shell"
	"provenance/sessionstore"
	"provenance/transcript"
)

const (
	maxPromptBytes  = 4000
	maxCommandBytes = 2000
	maxWarnings     = 10
)

// Step names an event.
type Step struct {
	// Session is shared by all steps of one session.
	Session *sessionstore.Session `msgpack:"-"`
	Seq     int64
	Time    int64
}

// Compare orders the steps of a tree by the time at which they began.
func (s Step) Compare(other Step) int {
	return cmp.Or(cmp.Compare(s.Time, other.Time), cmp.Compare(s.Seq, other.Seq))
}

// UpTo reports whether s is end or comes before it. end may be a mere time, with no session.
func (s Step) UpTo(end Step) bool {
	if end.Session == nil || s.Session.ID != end.Session.ID {
		return s.Time <= end.Time
	}

	// Codex writes a slow command down when it ends, which may be after later ones.
	return s.Seq <= end.Seq || s.Time < end.Time
}

// Session is what one session did. Each list is in the order of Seq.
type Session struct {
	sessionstore.Session `msgpack:"-"`

	Prompts []Prompt
	Edits   []Edit
	Checks  []Check
	Others  []OtherRun
	Commits []CommitCall
	// Spending is cached by itself, since a log needs nothing else of a session.
	Spending `msgpack:"-"`
	// Warnings name the parts of the transcript that could not be read.
	Warnings []string
	// Unread is why the transcript could not be read to its end.
	Unread error `msgpack:"-"`
}

// Recorder builds a [Session] from its events, which it is given in order.
type Recorder struct {
	*Session
	rules Rules
	// question is the end of the last reply since the last prompt.
	question string
	// saved counts the edits that git has been given, and so cannot be discarded.
	saved int
	// directories are those that the session has made.
	directories []string
	stash       stash
}

// NewRecorder starts on a session.
func NewRecorder(session sessionstore.Session, rules Rules) *Recorder {
	return &Recorder{Session: &Session{Session: session}, rules: rules}
}

// Add takes the next event.
func (r *Recorder) Add(event transcript.Event) {
	step := Step{Session: &r.Session.Session, Seq: event.Seq, Time: event.Time}
	r.addTurn(event)

	if event.Kind == transcript.Tool && event.Unknown {
		r.warn("session " + r.ID + " calls " + event.Tool +
			" in a way that provenance does not understand, which may hide an edit or a command")
	}

	switch {
	case event.Unreadable():
		r.warn(event.Text)
	case event.Asks():
		r.addPrompt(step, event.Text)
	case event.Kind == transcript.Reply:
		r.question = event.Text
	case event.Ran():
		r.addToolEdits(step, event)
		if event.Command != "" {
			r.addCommand(step, event)
		} else if isCheckTask(event.Tool) {
			r.addOther(step, event.Tool)
		}
	}
}

// commandsOf parses a call's command in the language of its shell.
func commandsOf(event transcript.Event) []shell.Command {
	// Older snapshots name only the tool.
	if event.Shell == transcript.PowerShell || strings.EqualFold(event.Tool, "powershell") {
		return shell.ParsePowerShell(event.Command)
	}
	return shell.Parse(event.Command)
}

func (r *Recorder) addCommand(step Step, event transcript.Event) {
	commands := commandsOf(event)
	editedBy := r.addShellEdits(step, event, commands)
	r.addCheck(step, event, commands, editedBy)
	r.followStash(commands)

	if call, ok := r.newCommitCall(event, commands); ok {
		call.Step = step
		r.Commits = append(r.Commits, call)
	}
}

func (r *Recorder) warn(text string) {
	if slices.Contains(r.Warnings, text) {
		return
	}
	if len(r.Warnings) < maxWarnings {
		r.Warnings = append(r.Warnings, text)
		return
	}
	r.Warnings[maxWarnings-1] = "more lines of session " + r.ID + " cannot be read; 'provenance transcript' shows each"
}

// cut copies the start of text, so that the rest can be freed.
func cut(text string, limit int) string { return strings.Clone(cilog.Cut(text, limit)) }
