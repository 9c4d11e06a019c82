// Package replay says which of some edits wrote, or removed, each line of a change to one file.
//
// It replays the edits backwards: it starts from the file as it was committed, and reverts one
// edit after another, the newest first. The lines that vanish with an edit are the ones that it
// wrote. So it needs no copy of the file as the session found it.
//
// An edit cannot be reverted once a formatter or a person has changed its text. It then gets
// the lines that still have its distinctive text, and replay goes on with the edit before.
package replay

import (
	"slices"
	"strings"

	"provenance/internal/git"
	"provenance/internal/session/activity"
)

// Line is a line that a commit added or removed, with the edit that did so.
type Line struct {
	// Number is the line's in the commit's version of the file, or for a removed line, in the parent's.
	Number int
	Text   string
	Edit   *activity.Edit
	// Proves is true of a line that nobody would be likely to write by chance, and that the other version lacks.
	Proves bool
	// IsExact is true if the edit was reverted exactly.
	IsExact bool
}

// Result has the lines that could be traced to an edit.
type Result struct {
	Added, Removed []Line
}

// Trace finds, among edits in the order in which they were made, those that are in a commit's change to a file.
func (p *Replayer) Trace(file git.FileDiff, edits []*activity.Edit) Result {
	if len(edits) == 0 {
		return Result{}
	}

	edits = withoutCopies(edits)
	r := newReplay(p, file, edits)
	for i, edit := range slices.Backward(edits) {
		if r.isSettled(i + 1) {
			break
		}
		r.revert(edit)
	}
	added := r.added()
	return Result{Added: added, Removed: r.removed(edits, added)}
}

// Amended returns the lines that edits made after a commit's author time have put into it, beside those that
// are traced already. The commit may as well have been rebased, so such an edit must fit to the letter.
func (p *Replayer) Amended(file git.FileDiff, later []*activity.Edit, traced []Line) []Line {
	if len(later) == 0 {
		return nil
	}

	isTraced := map[int]bool{}
	for _, line := range traced {
		isTraced[line.Number] = true
	}
	if len(isTraced) == len(file.Added) {
		return nil
	}

	return slices.DeleteFunc(p.Trace(file, later).Added, func(line Line) bool {
		return !line.IsExact || isTraced[line.Number]
	})
}

// withoutCopies drops the edits that a fork took over, where their originals are there too.
// Several forks' copies of one edit count once.
func withoutCopies(edits []*activity.Edit) []*activity.Edit {
	type call struct {
		id   string
		time int64
	}
	owners := map[call]*activity.Edit{}
	for _, edit := range edits {
		key := call{edit.CallID, edit.Time}
		if owner := owners[key]; owner == nil || (owner.Copied && !edit.Copied) {
			owners[key] = edit
		}
	}

	return slices.DeleteFunc(slices.Clone(edits), func(edit *activity.Edit) bool {
		return edit.Copied && owners[call{edit.CallID, edit.Time}].Session != edit.Session
	})
}

// linesOf splits text into lines without their endings.
func linesOf(text string) []string { return strings.Split(unixText(text), "\n") }

func unixText(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
