// Package patch reads edits from patches: the "*** Begin Patch" format of the apply_patch tool, and unified diffs.
// It also computes the diff of two texts.
package patch

import (
	"cmp"
	"strconv"
	"strings"

	"provenance/transcript"
)

// The lines between which a patch of the apply_patch tool stands.
const (
	Begin = "*** Begin Patch"
	End   = "*** End Patch"
)

// Edits returns one edit for each hunk of the patch in text, which may be a command with a here-document.
func Edits(text string) []transcript.Edit {
	_, body, _ := strings.Cut(text, Begin)

	var edits []transcript.Edit
	var path string
	for _, section := range strings.Split(body, "\n*** ")[1:] {
		// A section starts with a line such as "*** Update File: tax.go".
		header, hunks, _ := strings.Cut(section+"\n", "\n")
		action, name, _ := strings.Cut(strings.TrimSpace(header), ": ")
		isHeader := name != "" || strings.HasPrefix(action, "End ")
		if !isHeader {
			continue
		}

		switch action {
		case "End Patch":
			return edits
		case "Add File":
			edits = append(edits, wholeFile(name, hunks))
			continue
		case "Delete File":
			edits = append(edits, transcript.Edit{Path: name, Op: transcript.Delete})
			continue
		case "Move to":
			edits = append(edits, transcript.Edit{Path: cmp.Or(path, name), Op: transcript.Rename, To: name})
			path = name
		case "Update File":
			path = name
		}

		// Hunks also follow "Move to" and "End of File", and are of the file named last.
		if path != "" {
			edits = append(edits, Hunks(path, hunks)...)
		}
	}
	return edits
}

// wholeFile returns the edit that writes a new file, whose hunks only add.
func wholeFile(path, hunks string) transcript.Edit {
	edit := transcript.Edit{Path: path, Op: transcript.Write}
	for _, hunk := range Hunks(path, hunks) {
		edit.New += hunk.New
	}
	return edit
}

// Hunks returns one edit for each run of context, removed and added lines in diff.
func Hunks(path, diff string) []transcript.Edit {
	var edits []transcript.Edit
	var before, after strings.Builder
	start := 0 // the hunk's first line in the new file, if its header says so

	// The header at the end closes the last hunk.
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
				edits = append(edits, transcript.Edit{
					Path: path,
					Op:   transcript.Replace,
					Old:  before.String(),
					New:  after.String(),
					Line: start,
				})
			}

			before.Reset()
			after.Reset()
			start = startOf(line)
		}
	}
	return edits
}

// startOf returns the 7 of "@@ -5,3 +7,4 @@", or 0 for a header without numbers.
func startOf(header string) int {
	fields := strings.Fields(header)
	if len(fields) < 3 || !strings.HasPrefix(fields[1], "-") {
		return 0
	}

	digits, _, _ := strings.Cut(fields[2], ",")
	start, _ := strconv.Atoi(digits)
	return max(start, 0)
}
