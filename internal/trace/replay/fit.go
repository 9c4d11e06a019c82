package replay

import (
	"slices"
	"strings"

	"provenance/internal/session/activity"
	"provenance/transcript"
)

// Fit says whether some edits were made to a given file, and not to one of the same name in another project.
type Fit int

// The fits, worst first.
const (
	Contradicts Fit = iota // they replaced text that the file never had
	Absent                 // they wrote the file whole, and it has little of that
	Silent                 // they have too little text to tell
	Written                // the file has what they wrote
	Anchored               // and it also had what they replaced
)

// FitOf compares one tree's edits of a file, oldest first, with the file before and after a change.
func FitOf(before, after string, edits []*activity.Edit) Fit {
	f := fitting{before: withoutSpace(before), after: withoutSpace(after)}
	for _, edit := range edits {
		switch {
		case edit.Op == transcript.Write:
			f = fitting{before: f.before, after: f.after, isWrittenWhole: true}
			f.addWritten(edit)
		case edit.Form == activity.Literal:
			f.addReplaced(edit)
			f.addWritten(edit)
		}
	}

	switch {
	case f.unfounded > f.anchored:
		return Contradicts
	case f.anchored > 0:
		return Anchored
	case 2*f.present > f.distinctive:
		return Written
	case f.distinctive > 0:
		return Absent
	default:
		return Silent
	}
}

// fitting counts what speaks for and against a file. Its texts have no spaces.
type fitting struct {
	before, after string
	// written has what the edits so far put in, which a later one may replace again.
	written        []string
	isWrittenWhole bool

	// These count replacements whose old text the file did, or did not, have.
	anchored, unfounded int
	// These count the distinctive lines that were written, and those of them that the file has.
	distinctive, present int
}

func (f *fitting) addReplaced(edit *activity.Edit) {
	isOwn := func(key string) bool {
		return slices.ContainsFunc(f.written, func(text string) bool { return strings.Contains(text, key) })
	}
	foreign := slices.DeleteFunc(keysOf(edit.Old), func(key string) bool { return len(key) < significantBytes || isOwn(key) })
	if len(foreign) == 0 || f.isWrittenWhole {
		return
	}

	isLacking := func(key string) bool { return !strings.Contains(f.before, key) }
	wasCommittedBefore := len(withoutSpace(edit.New)) >= distinctiveBytes && !slices.ContainsFunc(keysOf(edit.New), isLacking)
	if wasCommittedBefore || !slices.ContainsFunc(foreign, isLacking) {
		f.anchored++
	} else {
		f.unfounded++
	}
}

func (f *fitting) addWritten(edit *activity.Edit) {
	// A few lines of each edit are enough, and a search for all would take long in a large file.
	const sampled = 20

	f.written = append(f.written, withoutSpace(edit.New))
	lines := linesOf(edit.New)
	for i := 0; i < len(lines); i += 1 + len(lines)/sampled {
		if isDistinctive(lines[i]) {
			f.distinctive++
			if strings.Contains(f.after, keyOf(lines[i])) {
				f.present++
			}
		}
	}
}
