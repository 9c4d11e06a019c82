package patch

import (
	"strings"

	"provenance/internal/base/lazy"
	"provenance/transcript"
)

const noFile = "/dev/null"

// fileHeader wants both lines, since a removed line that starts with two dashes looks like the first.
var fileHeader = lazy.Regexp(`(?m)^--- (.+)\n\+\+\+ (.+)\n`)

// Unified returns the edits of a diff that names its files, as git and diff -u write it.
func Unified(diff string) []transcript.Edit {
	bodies := fileHeader().Split(diff, -1)

	var edits []transcript.Edit
	for i, header := range fileHeader().FindAllStringSubmatch(diff, len(bodies)-1) {
		from := fileIn(header[1], "a/")
		to := fileIn(header[2], "b/")
		hunks, _, _ := strings.Cut(bodies[i+1], "\ndiff ")

		switch {
		case to == noFile:
			edits = append(edits, transcript.Edit{Path: from, Op: transcript.Delete})
		case from == noFile:
			edits = append(edits, wholeFile(to, hunks))
		default:
			edits = append(edits, Hunks(to, hunks)...)
		}
	}
	return edits
}

// fileIn drops git's prefix and diff's date from the name in a header.
func fileIn(header, prefix string) string {
	name, _, _ := strings.Cut(header, "\t")
	return strings.TrimPrefix(strings.TrimSpace(name), prefix)
}
