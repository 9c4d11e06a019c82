// Package patch reads the "*** Begin Patch" format of the apply_patch tool, and the hunks of a unified diff.
package patch

import (
	"strings"

	"provenance/transcript"
)

// The lines between which a patch stands.
const (
	Begin = "*** Begin Patch"
	End   = "*** End Patch"
)

// Edits returns one edit for each hunk of the patch in text, which may be a command with a here-document.
// A file that is deleted, or moved away, gets an edit without text.
func Edits(text string) []transcript.Edit {
	_, body, _ := strings.Cut(text, Begin)
	var edits []transcript.Edit
	var path string
	for _, section := range strings.Split(body, "\n*** ")[1:] {
		header, hunks, _ := strings.Cut(section+"\n", "\n")
		action, name, _ := strings.Cut(strings.TrimSpace(header), ": ")
		switch action {
		case "End Patch":
			return edits
		case "Add File", "Update File", "Delete File", "Move to":
			path = name
		}
		found := Hunks(path, hunks)
		if len(found) == 0 && name != "" {
			found = []transcript.Edit{{Path: path}}
		}
		if path != "" {
			edits = append(edits, found...)
		}
	}
	return edits
}

// Hunks returns one edit for each run of context, removed and added lines in diff.
func Hunks(path, diff string) []transcript.Edit {
	var edits []transcript.Edit
	var before, after strings.Builder
	for line := range strings.Lines(strings.TrimSuffix(diff, "\n") + "\n@@") {
		switch line[0] {
		case '-':
			before.WriteString(line[1:])
		case '+':
			after.WriteString(line[1:])
		case ' ', '\n', '\r': // models leave out the space before an empty line of context
			before.WriteString(strings.TrimPrefix(line, " "))
			after.WriteString(strings.TrimPrefix(line, " "))
		case '@':
			if before.String() != after.String() {
				edits = append(edits, transcript.Edit{Path: path, Old: before.String(), New: after.String()})
			}
			before.Reset()
			after.Reset()
		}
	}
	return edits
}
