package view

import (
	"cmp"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/session/activity"
	"provenance/transcript"
)

// temporary finds a path in a directory for scratch files.
var temporary = lazy.Regexp(`(?i)^(?:/private)?/(?:tmp|var/folders)/|/AppData/Local/Temp/|^\$(?:env:)?TE?MP`)

// ShellEdits returns the files that an event's command edits, each once, and without texts: the command shows those.
// Scratch files outside its directory are left out. A quoted event must have been redacted before.
func ShellEdits(event transcript.Event) []transcript.Edit {
	var edits []transcript.Edit
	for _, edit := range activity.ShellEdits(event) {
		file := cmp.Or(edit.To, edit.Path)
		isScratch := temporary().MatchString(file) && !strings.HasPrefix(file, event.Directory+"/")

		shown := transcript.Edit{Path: edit.Path, To: edit.To, Op: edit.Op}
		if !isScratch && !slices.Contains(edits, shown) {
			edits = append(edits, shown)
		}
	}
	return edits
}

func isEdit(event transcript.Event) bool { return len(event.Edits) > 0 || len(ShellEdits(event)) > 0 }

// EditedPaths returns the files that an event edits, each once, and relative to a directory if they lie there.
func EditedPaths(event transcript.Event, directory string) []string {
	var paths []string
	for _, edit := range slices.Concat(event.Edits, ShellEdits(event)) {
		paths = append(paths, Relative(cmp.Or(edit.To, edit.Path), directory))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
