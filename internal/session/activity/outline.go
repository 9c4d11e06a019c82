package activity

import (
	"fmt"
	"hash/fnv"
	"slices"

	"provenance/sessionstore"
	"provenance/transcript"
)

// Outline is what it takes to tell which commits a session may have had a hand in. It is a small
// part of a [Session], so a search can afford that of every session.
type Outline struct {
	sessionstore.Session `msgpack:"-"`

	// Edits has an entry for each of the session's, in the same order.
	Edits   []EditOutline
	Commits []CommitCall
	// Unread is why the transcript could not be read to its end.
	Unread error `msgpack:"-"`

	// version is that of the transcript that it was made from.
	version int64
}

// EditOutline is an [Edit] without its text.
type EditOutline struct {
	Step
	Path, To  string
	Discarded int64
	// IsWhole is true if it wrote or deleted the whole file.
	IsWhole bool
	// Digest differs between any two edits that differ in more than Discarded.
	Digest uint64
}

// StandsAt reports whether the edit had been made, and not discarded, by a step.
func (e *EditOutline) StandsAt(end Step) bool {
	return e.UpTo(end) && (e.Discarded == 0 || e.Discarded > end.Time)
}

// Outline returns the session's outline.
func (s *Session) Outline() *Outline {
	outline := &Outline{Session: s.Session, Commits: slices.Clone(s.Commits), Unread: s.Unread}
	outline.Edits = slices.Grow(outline.Edits, len(s.Edits))
	for i := range s.Edits {
		edit := &s.Edits[i]
		digest := fnv.New64a()
		fmt.Fprintln(digest, s.Name, edit.Seq, edit.Time, len(edit.Old), edit.Edit, edit.Form, edit.CallID, edit.Copied, s.ModelAt(edit.Step))

		outline.Edits = append(outline.Edits, EditOutline{
			Step: edit.Step, Path: edit.Path, To: edit.To, Discarded: edit.Discarded,
			IsWhole: edit.Op == transcript.Write || edit.Op == transcript.Delete, Digest: digest.Sum64(),
		})
	}

	outline.adopt(s.Session)
	return outline
}

func (o *Outline) adopt(session sessionstore.Session) {
	o.Session = session
	for i := range o.Edits {
		o.Edits[i].Session = &o.Session
	}
	for i := range o.Commits {
		o.Commits[i].Session = &o.Session
	}
}
