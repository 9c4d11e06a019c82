package replay

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/transcript"
)

// replay is a file on its way back from the commit to the parent.
type replay struct {
	*Replayer
	file   git.FileDiff
	parent []line
	// parentText has the line breaks of Unix.
	parentText string
	// parentKeys has the key of each of its lines.
	parentKeys map[string]bool
	// committed is the file as the commit has it.
	committed []line
	// lines is the file as it was before the edits that have been reverted so far.
	lines []line
	// claims has, by its number, an entry for each committed line. Those of the lines that the commit does not add are nil.
	claims []*claim
	// firstEdits has the place of each tree's first edit among all the edits, by the id of its root.
	firstEdits map[string]int
	// rewrites has, for each edit inside a line, what the lines that it may have made were before.
	rewrites map[*activity.Edit]map[string]string
	// inParent remembers which edits had gone into the parent, since that takes a search of it.
	inParent map[*activity.Edit]bool
	// known is, without spaces, all text that the file is known to have had before some edit.
	known func() string
}

type line struct {
	text, key string
	// number is that of the committed line that it becomes, or 0.
	number int
}

// claim is what is known of who wrote a line.
type claim struct {
	edit     *activity.Edit
	strength strength
	// isExact is true if the edit was reverted exactly.
	isExact bool
	// undoneIn has the files from which a later edit removed the line again.
	undoneIn []workingFile
}

// strength says which earlier edits of the same tree may still take a line over.
type strength int

const (
	// passedOn is for an edit that may only have written out, or indented, what was there. Any may.
	passedOn strength = iota
	// byText is for an edit that has the line's text, but could not be reverted. One that can, may.
	byText
	// firm is for an edit with which the line vanishes. None may.
	firm
)

// workingFile is a file as one tree sees it. What another tree does may be on another branch.
type workingFile struct{ rootID, path string }

func workingFileOf(edit *activity.Edit) workingFile {
	return workingFile{edit.Session.RootID, edit.Path}
}

func newReplay(replayer *Replayer, file git.FileDiff, edits []*activity.Edit) *replay {
	r := &replay{
		file:       file,
		parent:     numbered(file.Before),
		Replayer:   replayer,
		parentText: unixText(file.Before),
		inParent:   map[*activity.Edit]bool{},
		firstEdits: map[string]int{},
	}
	r.committed = committedLines(file, r.parent)
	r.lines = slices.Clone(r.committed)
	r.parentKeys = make(map[string]bool, len(r.parent))
	for _, l := range r.parent {
		r.parentKeys[l.key] = true
	}
	r.claims = make([]*claim, slices.Max(append([]int{len(r.committed)}, file.Added...))+1)
	for _, number := range file.Added {
		r.claims[number] = &claim{}
	}
	for i, edit := range slices.Backward(edits) {
		r.firstEdits[edit.Session.RootID] = i
	}

	r.rewrites = rewritesOf(r.parent, edits)
	r.known = sync.OnceValue(func() string {
		texts := []string{file.Before}
		for _, edit := range edits {
			texts = append(texts, edit.New)
			texts = slices.AppendSeq(texts, maps.Keys(r.rewrites[edit]))
		}
		return stripSpace(strings.Join(texts, "\n"), true)
	})
	return r
}

func numbered(text string) []line {
	texts, keys := unixText(text), stripSpace(text, true)

	lines := make([]line, strings.Count(texts, "\n")+1)
	for i := range lines {
		l := &lines[i]
		l.text, texts, _ = strings.Cut(texts, "\n")
		l.key, keys, _ = strings.Cut(keys, "\n")
		l.key, l.number = strings.TrimRight(l.key, ",;"), i+1
	}
	return lines
}

// committedLines is [numbered] for the file after the change. Most lines are the parent's, whose keys are known.
func committedLines(file git.FileDiff, parent []line) []line {
	texts, removed := unixText(file.After), file.Removed

	lines := make([]line, strings.Count(texts, "\n")+1)
	for i := range lines {
		for len(removed) > 0 && len(parent) > 0 && removed[0] <= parent[0].number {
			removed, parent = removed[1:], parent[1:]
		}

		l := &lines[i]
		l.text, texts, _ = strings.Cut(texts, "\n")
		if l.number = i + 1; len(parent) > 0 && parent[0].text == l.text {
			l.key, parent = parent[0].key, parent[1:]
		} else {
			l.key = keyOf(l.text)
		}
	}
	return lines
}

// isSettled reports whether none of the edits that are left, so many of the oldest, can get a line.
func (r *replay) isSettled(editsLeft int) bool {
	for _, number := range r.file.Added {
		c := r.claims[number]
		if c.edit == nil {
			return false
		}
		if hasEarlierEdit := r.firstEdits[c.edit.Session.RootID] < editsLeft; hasEarlierEdit && c.strength != firm {
			return false
		}
	}
	return true
}

// mayClaim reports whether an edit can still get a line.
func (r *replay) mayClaim(l line, edit *activity.Edit) bool {
	c := r.claims[l.number]
	if c == nil || c.strength == firm || slices.Contains(c.undoneIn, workingFileOf(edit)) {
		return false
	}
	return c.edit == nil || c.edit.Session.RootID == edit.Session.RootID
}

func (r *replay) claim(l line, found claim) {
	if !r.mayClaim(l, found.edit) {
		return
	}

	held := r.claims[l.number]
	if held.strength == byText && found.strength != firm {
		return
	}

	found.undoneIn = held.undoneIn
	r.claims[l.number] = &found
}

// undo keeps the earlier edits of a tree from the lines that one of its edits removed. If the
// commit has them all the same, someone else put them back.
func (r *replay) undo(edit *activity.Edit, isRemoved func(line) bool) {
	for _, l := range r.lines {
		if c := r.claims[l.number]; c != nil && isRemoved(l) {
			c.undoneIn = append(c.undoneIn, workingFileOf(edit))
		}
	}
}

func (r *replay) revert(edit *activity.Edit) {
	switch {
	case edit.Form == activity.Program:
		r.claimQuoted(edit)
	case edit.Op == transcript.Delete:
		r.undo(edit, func(line) bool { return true })
	case edit.Op == transcript.Write:
		r.revertWrite(edit)
	case r.revertRewrite(edit) || edit.Form == activity.Pattern:
	case !r.revertReplacement(edit):
		if !r.isInParent(edit) {
			r.claimByText(edit)
		}
		removed := r.textOf(edit).dropped
		if len(removed) > 0 {
			r.undo(edit, func(l line) bool { return removed[l.key] && len(l.key) >= significantBytes })
		}
	}
}

// isInParent reports whether the parent has what the edit left behind, so that it wrote no line of
// this commit. Its text would otherwise be found again in a copy that someone made.
func (r *replay) isInParent(edit *activity.Edit) bool {
	if _, isKnown := r.inParent[edit]; !isKnown {
		r.inParent[edit] = r.parentShows(edit)
	}
	return r.inParent[edit]
}

func (r *replay) parentShows(edit *activity.Edit) bool {
	// The inner lines of its text are whole ones, and to look those up is much quicker than a search.
	keys := r.textOf(edit).newKeys
	if len(keys) > 2 && slices.ContainsFunc(keys[1:len(keys)-1], func(key string) bool { return !r.parentKeys[key] }) {
		return false
	}

	before := unixText(edit.Old)
	after := unixText(edit.New)
	if after == "" || !r.parentHas(after) {
		return false
	}
	return strings.Contains(after, before) || !r.parentHas(before)
}

func (r *replay) parentHas(text string) bool {
	// Go searches for a short text many times as fast as for a long one.
	start := text[:min(len(text), 60)]
	for rest := r.parentText; !strings.HasPrefix(rest, text); {
		next := strings.Index(rest[min(1, len(rest)):], start)
		if next < 0 {
			return false
		}
		rest = rest[1+next:]
	}
	return true
}

// revertWrite cannot bring back what the file was before, so the lines stay for earlier edits to claim.
func (r *replay) revertWrite(edit *activity.Edit) {
	if r.wasWrittenBefore(edit.New) {
		return
	}

	if strings.TrimSpace(unixText(edit.New)) == strings.TrimSpace(joined(r.lines)) {
		for _, l := range r.lines {
			r.claim(l, claim{edit: edit, isExact: true})
		}
		return
	}

	r.claimByText(edit)
	if !edit.Cut {
		whole := r.textOf(edit).newStripped
		r.undo(edit, func(l line) bool { return !strings.Contains(whole, l.key) })
	}
}

// wasWrittenBefore reports whether the parent's file is the one that was written.
func (r *replay) wasWrittenBefore(written string) bool {
	// Counting lines is much quicker than making their keys.
	if r.file.Before == "" || strings.Count(written, "\n")+1 != len(r.parent) {
		return false
	}

	hasKey := func(key string, l line) bool { return key == l.key }
	return slices.EqualFunc(keysOf(written), r.parent, hasKey)
}

func joined(lines []line) string {
	var text strings.Builder
	for i, l := range lines {
		if i > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(l.text)
	}
	return text.String()
}

// added returns the lines that have found their edit.
func (r *replay) added() []Line {
	var lines []Line
	for _, number := range r.file.Added {
		c := r.claims[number]
		if c.edit == nil || number > len(r.committed) {
			continue
		}

		// A small change is no accident either, if it was made in just this place.
		text, key := r.committed[number-1].text, r.committed[number-1].key
		isExactChange := c.isExact && c.edit.Old != "" && len(key) >= significantBytes && !isBoilerplate(text)
		proves := !r.parentKeys[key] && (isDistinctive(text) || isExactChange)
		lines = append(lines, Line{Number: number, Text: text, Edit: c.edit, Proves: proves, IsExact: c.isExact})
	}
	return lines
}
