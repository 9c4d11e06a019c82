// Package attribution says which edit wrote which line of a commit.
//
// It replays the edits backwards: it starts from the file as it was committed, and takes back one
// edit after another, the newest first. The lines that vanish with an edit are the ones that it
// wrote. So it needs no copy of the file as the session found it.
//
// An edit cannot be taken back once a formatter or a person has changed its text. It then gets
// the lines that still have its distinctive text, and replay goes on with the edit before.
package attribution

import (
	"path"
	"slices"
	"strings"
	"time"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/transcript"
)

// Line is a line that a commit added or removed, with the edit that did so.
type Line struct {
	File string
	// Number is the line's in the commit's version of the file. A removed line has none.
	Number int
	Text   string
	Edit   *activity.Edit
	// Proves is true of a line that nobody would be likely to write by chance, and that the file did not have before.
	Proves bool

	// isExact is true if the edit was taken back to the letter.
	isExact bool
}

// Result has the lines that could be traced to an edit.
type Result struct {
	Added, Removed []Line
}

// Trace finds, among edits in the order in which they were made, those that are in a commit's change to a file.
func Trace(file git.FileDiff, edits []*activity.Edit) Result {
	if len(edits) == 0 {
		return Result{}
	}

	r := newReplay(file, edits)
	for i, edit := range slices.Backward(edits) {
		if r.isSettled(i + 1) {
			break
		}
		r.takeBack(edit)
	}
	return Result{Added: r.added(), Removed: removedBy(file, edits)}
}

// Amended returns the lines that edits made after a commit's author time have put into it, beside those that
// are traced already. The commit may as well have been rebased, so such an edit must fit to the letter.
func Amended(file git.FileDiff, later []*activity.Edit, traced []Line) []Line {
	isTraced := map[int]bool{}
	for _, line := range traced {
		isTraced[line.Number] = true
	}
	if len(isTraced) == len(file.Added) {
		return nil
	}

	return slices.DeleteFunc(Trace(file, later).Added, func(line Line) bool {
		return !line.isExact || isTraced[line.Number]
	})
}

// removedBy gives each removed line to the last edit that dropped its text.
func removedBy(file git.FileDiff, edits []*activity.Edit) []Line {
	if len(file.Removed) == 0 {
		return nil
	}

	dropper := map[string]*activity.Edit{}
	var deleter *activity.Edit
	for _, edit := range edits {
		if edit.Op == transcript.Delete && file.After == "" {
			deleter = edit
		}
		for key := range dropped(edit) {
			dropper[key] = edit
		}
	}

	var lines []Line
	for _, text := range file.Removed {
		edit := deleter
		if key := keyOf(text); dropper[key] != nil && len(key) >= shortestTelling {
			edit = dropper[key]
		}
		if edit != nil {
			lines = append(lines, Line{File: file.Path, Text: text, Edit: edit})
		}
	}
	return lines
}

// Index finds the edits of a file among many.
type Index struct {
	byName map[string][]*activity.Edit
	// patterns are the edits that may be of any file.
	patterns []*activity.Edit
}

// NewIndex takes edits in the order in which they were made.
func NewIndex(edits []*activity.Edit) *Index {
	index := &Index{byName: map[string][]*activity.Edit{}}
	for _, edit := range edits {
		if edit.Place.IsPattern() {
			index.patterns = append(index.patterns, edit)
			continue
		}

		name := path.Base(edit.Path)
		if edit.Op == transcript.Rename {
			name = path.Base(edit.To)
		}
		index.byName[name] = append(index.byName[name], edit)
	}
	return index
}

// Of returns those edits of a file, also under its earlier names, that count. They are oldest first.
func (x *Index) Of(file git.FileDiff, counts func(*activity.Edit) bool) []*activity.Edit {
	names := []string{file.Path}
	if file.From != "" {
		names = append(names, file.From)
	}

	var edits []*activity.Edit
	for i := 0; i < len(names); i++ {
		for _, edit := range slices.Concat(x.byName[path.Base(names[i])], x.patterns) {
			switch {
			case !counts(edit):
			case edit.Op != transcript.Rename:
				if edit.Place.Is(names[i]) && (i == 0 || !slices.Contains(edits, edit)) {
					edits = append(edits, edit)
				}
			case edit.Destination.Is(names[i]) && !slices.Contains(names, edit.Place.File):
				names = append(names, edit.Place.File)
			}
		}
	}

	slices.SortStableFunc(edits, func(a, b *activity.Edit) int { return a.Compare(b.Step) })
	return withoutCopies(edits)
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

	return slices.DeleteFunc(edits, func(edit *activity.Edit) bool {
		return edit.Copied && owners[call{edit.CallID, edit.Time}].Session != edit.Session
	})
}

// linesOf splits text into lines without their endings.
func linesOf(text string) []string { return strings.Split(unixText(text), "\n") }

func unixText(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// Proves reports whether the lines that one tree wrote of a commit show that it worked on it, and
// are not there by chance. added counts all the lines that the commit adds.
func Proves(lines []Line, added int, committed time.Time) bool {
	const few, many = 3, 20

	proving := 0
	var lastEdit int64
	for _, line := range lines {
		if line.Proves {
			proving++
			lastEdit = max(lastEdit, line.Edit.Time)
		}
	}

	// After a day, the lines have had time to be committed elsewhere, and copied from there.
	if committed.Sub(time.UnixMilli(lastEdit)) > 24*time.Hour {
		return proving >= many || (proving >= few && 5*len(lines) >= added)
	}
	return proving >= few || (proving > 0 && 3*len(lines) >= added)
}
