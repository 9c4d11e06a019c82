package activity

import (
	"provenance/internal/parse/shell"
	"provenance/transcript"
)

// Edit is a change that a step made to one file. Its Path and To are absolute and have slashes,
// unless the transcript does not say where they are.
type Edit struct {
	Step
	transcript.Edit
	// Form says how Old and New are to be read.
	Form Form
	// Command is set if a shell command made the change.
	Command string
	CallID  string
	Copied  bool
	// Discarded is when git was told to throw the change away, if it was.
	Discarded int64
}

// Form says what the texts of an edit are.
type Form string

// The forms.
const (
	Literal Form = ""
	Pattern Form = "pattern" // Old is a regular expression for one line, and New its replacement
	Program Form = "program" // New is a program that writes to the file, and has the new lines somewhere in it
)

func (r *Recorder) addToolEdits(step Step, event transcript.Event) {
	if event.Failed {
		return
	}
	for _, change := range event.Edits {
		r.addEdit(step, event, event.Directory, Edit{Edit: change})
	}
}

func (r *Recorder) addEdit(step Step, event transcript.Event, directory string, edit Edit) {
	edit.Step = step
	edit.Op = edit.Operation()
	edit.CallID = event.CallID
	edit.Copied = event.Copied

	edit.Path = shell.Resolve(directory, edit.Path)
	if edit.To != "" {
		edit.To = shell.Resolve(directory, edit.To)
	}
	r.Edits = append(r.Edits, edit)
}

// IsDiscardedBy reports whether git had thrown the edit away by a step.
func (e *Edit) IsDiscardedBy(end Step) bool { return e.Discarded != 0 && e.Discarded <= end.Time }

// EditAt returns the edit with an index, or nil if that is no longer the one of a step.
func (s *Session) EditAt(index int, seq int64) *Edit {
	if index >= len(s.Edits) || s.Edits[index].Seq != seq {
		return nil
	}
	return &s.Edits[index]
}
