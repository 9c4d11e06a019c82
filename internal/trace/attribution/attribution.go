// Package attribution says which edit wrote, or removed, each line of a change: a commit, the index or the worktree.
//
// An [Attribution] is plain data, and every command reads the same one. It is made in three steps:
//  1. A plan lists, from the sessions' outlines alone, the edits that can have gone into each file.
//  2. Edits from a directory that is not on this machine must fit the repository, or are dropped.
//  3. The rest are replayed, and the trees that wrote enough of the change keep their lines.
//
// The plan holds all that the result depends on, so its digest is the cache's key. A session that
// grows after a commit leaves that commit's plan as it was.
package attribution

import (
	"encoding/binary"
	"hash/fnv"
	"iter"
	"slices"

	"provenance/internal/trace/replay"
)

// Attribution has no text of a transcript or of a file.
type Attribution struct {
	Files []File
	// Edits are those that the Files refer to by their index.
	Edits []Edit
	// Writers are the trees that have lines of the change, the one with most first.
	Writers []Writer
	// Bystanders are the roots of the trees that edited its files, but wrote too little of it to tell.
	Bystanders []string
	// HasUntracedLines is true if some line that says more than punctuation does has no edit.
	HasUntracedLines bool

	// key is the digest of the plan.
	key int64
}

// File is what a change did to one file.
type File struct {
	// Path is from the top of the repository. From is set if the file was moved.
	Path, From     string
	Added, Removed int
	// AddedBy counts lines in the new version of the file, and RemovedBy in the old one.
	AddedBy, RemovedBy []Run
	// Edits are those that the change's trees made to the file, oldest first, whether or not a line of them is left.
	Edits []int
	// AddedFingerprints and RemovedFingerprints have the [Fingerprint] of each line of AddedBy and RemovedBy, in order.
	AddedFingerprints, RemovedFingerprints Fingerprints
}

// Fingerprints are most of an attribution, so they are cached as one run of bytes, which is quicker to read than a list.
type Fingerprints []uint32

// MarshalBinary implements [encoding.BinaryMarshaler].
func (p Fingerprints) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.BigEndian, []uint32(p))
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (p *Fingerprints) UnmarshalBinary(packed []byte) error {
	*p = make(Fingerprints, len(packed)/4)
	_, err := binary.Decode(packed, binary.BigEndian, []uint32(*p))
	return err
}

// Run is some adjacent lines with one edit.
type Run struct{ Line, Count, Edit int }

// Edit refers to one of a session's edits.
type Edit struct {
	RootID, SessionID string
	// Name is the subagent's, and empty for the root.
	Name      string
	Seq, Time int64
	// Index is its place among the edits of the session's activity.
	Index int
	Model string
}

// Writer is a tree's part in a change.
type Writer struct {
	RootID, Agent  string
	Added, Removed int
	// IsAmended is true if some of its lines came in after the commit was first made.
	IsAmended bool
}

// Added counts the lines that the change adds. A nil attribution, here and below, has none.
func (a *Attribution) Added() (count int) {
	for file := range a.AllFiles() {
		count += file.Added
	}
	return count
}

// AllFiles yields the Files.
func (a *Attribution) AllFiles() iter.Seq[File] {
	if a == nil {
		return slices.Values([]File{})
	}
	return slices.Values(a.Files)
}

// Writer returns a tree's part, which is zero if it has none.
func (a *Attribution) Writer(rootID string) Writer {
	for i := 0; a != nil && i < len(a.Writers); i++ {
		if a.Writers[i].RootID == rootID {
			return a.Writers[i]
		}
	}
	return Writer{}
}

// AddedBy returns the edit that wrote a line of a file's new version, or nil.
func (a *Attribution) AddedBy(path string, line int) *Edit {
	return a.editAt(path, line, func(file File) []Run { return file.AddedBy })
}

// RemovedBy returns the edit that removed a line of a file's old version, or nil. path is the file's new name.
func (a *Attribution) RemovedBy(path string, line int) *Edit {
	return a.editAt(path, line, func(file File) []Run { return file.RemovedBy })
}

// RemovedLike is [Attribution.RemovedBy] for a line that is known by its text.
func (a *Attribution) RemovedLike(path, text string) *Edit {
	wanted := Fingerprint(text)
	for file := range a.AllFiles() {
		if at := slices.Index(file.RemovedFingerprints, wanted); file.Path == path && wanted != 0 && at >= 0 {
			for _, run := range file.RemovedBy {
				if at -= run.Count; at < 0 {
					return &a.Edits[run.Edit]
				}
			}
		}
	}
	return nil
}

func (a *Attribution) editAt(path string, line int, side func(File) []Run) *Edit {
	for file := range a.AllFiles() {
		if file.Path != path {
			continue
		}

		runs := side(file)
		at, _ := slices.BinarySearchFunc(runs, line, func(run Run, line int) int { return run.Line + run.Count - 1 - line })
		if at < len(runs) && runs[at].Line <= line {
			return &a.Edits[runs[at].Edit]
		}
	}
	return nil
}

// Fingerprint stands for a line's text, whatever a formatter does to it. It is zero for a brace or a blank line.
func Fingerprint(line string) uint32 {
	key := replay.SignificantKey(line)
	if key == "" {
		return 0
	}

	digest := fnv.New32a()
	digest.Write([]byte(key))
	return max(digest.Sum32(), 1)
}
