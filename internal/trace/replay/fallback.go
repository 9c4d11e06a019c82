package replay

import (
	"slices"
	"strings"
	"sync"

	"provenance/internal/parse/patch"
	"provenance/internal/parse/shell"
	"provenance/internal/session/activity"
	"provenance/transcript"
)

// claimByText gives an edit that cannot be reverted the lines that have its distinctive text,
// and those around them that go on as the edit does.
func (r *replay) claimByText(edit *activity.Edit) {
	// Most edits of a file went into other commits, and have none of this one's open lines.
	text := r.textOf(edit)
	isInEdit := func(l line) bool {
		return len(l.key) >= distinctiveBytes && r.mayClaim(l, edit) && strings.Contains(text.newStripped, l.key)
	}
	if !slices.ContainsFunc(r.lines, isInEdit) {
		return
	}

	keys := text.newKeys
	earlier := patch.Match(text.oldKeys, keys)
	found := claim{edit: edit, strength: byText}
	if edit.Op == transcript.Write {
		found.strength = passedOn
	}

	written := map[string][]int{}
	for i, key := range keys {
		if earlier[i] < 0 && len(key) >= distinctiveBytes {
			written[key] = append(written[key], i)
		}
	}

	// matches takes the index of a line of the file, and of one of the edit.
	matches := func(i, j int) bool {
		isInside := min(i, j) >= 0 && i < len(r.lines) && j < len(keys)
		return isInside && r.lines[i].key == keys[j]
	}

	for at, l := range r.lines {
		starts := written[l.key]
		isOpen := len(starts) > 0 && r.mayClaim(l, edit) && r.claims[l.number].edit != edit
		if !isOpen || !isDistinctive(l.text) {
			continue
		}

		// Its neighbours follow, up and down. Each line of the edit accounts for one line of the file.
		start := starts[0]
		for _, direction := range []int{-1, 1} {
			for i, j := at, start; matches(i, j); {
				if earlier[j] < 0 {
					r.claim(r.lines[i], found)
					written[keys[j]] = slices.DeleteFunc(written[keys[j]], func(index int) bool { return index == j })
				}
				i += direction
				j += direction
			}
		}
	}

	r.claimWrapped(edit, keys, found)
}

// claimWrapped is for the lines that a formatter has split or joined. With their neighbours they
// must make up whole lines of the edit: a piece alone is a line that someone has shortened.
func (r *replay) claimWrapped(edit *activity.Edit, keys []string, found claim) {
	before := r.textOf(edit).oldStripped
	after := r.textOf(edit).newStripped
	written := sync.OnceValue(func() unwrapped { return unwrap(keys) })

	for i, l := range r.lines {
		if len(l.key) < distinctiveBytes || !r.mayClaim(l, edit) {
			continue
		}
		isWritten := strings.Contains(after, l.key) && !strings.Contains(before, l.key)
		if isWritten && !slices.Contains(keys, l.key) && isDistinctive(l.text) && written().hasWhole(r.lines, i) {
			r.claim(l, found)
		}
	}
}

// unwrapped is some lines as one text, without the marks that a formatter adds where it breaks a line.
type unwrapped struct {
	text string
	// isBreak has the places in text at which a line starts or ends.
	isBreak map[int]bool
}

var wrappingMarks = strings.NewReplacer(",", "", ";", "", "(", "", ")", "", `\`, "")

func unwrap(keys []string) unwrapped {
	var text strings.Builder
	isBreak := map[int]bool{0: true}
	for _, key := range keys {
		text.WriteString(wrappingMarks.Replace(key))
		isBreak[text.Len()] = true
	}
	return unwrapped{text.String(), isBreak}
}

// hasWhole reports whether one of a file's lines, with those around it, stands between two breaks.
func (u unwrapped) hasWhole(lines []line, index int) bool {
	piece := func(i int) string { return wrappingMarks.Replace(lines[i].key) }

	for from := 0; from < len(u.text); from++ {
		at := strings.Index(u.text[from:], piece(index))
		if at < 0 {
			break
		}
		from += at

		start, end := from, from+len(piece(index))
		for i := index - 1; !u.isBreak[start] && i >= 0 && strings.HasSuffix(u.text[:start], piece(i)); i-- {
			start -= len(piece(i))
		}
		for i := index + 1; !u.isBreak[end] && i < len(lines) && strings.HasPrefix(u.text[end:], piece(i)); i++ {
			end += len(piece(i))
		}
		if u.isBreak[start] && u.isBreak[end] {
			return true
		}
	}
	return false
}

// claimQuoted gives a program the distinctive lines that stand in its text.
func (r *replay) claimQuoted(edit *activity.Edit) {
	source := withoutSpace(edit.New) + withoutSpace(shell.Unescape(edit.New))
	for _, l := range r.lines {
		if r.mayClaim(l, edit) && strings.Contains(source, l.key) && isDistinctive(l.text) {
			r.claim(l, claim{edit: edit})
		}
	}
}
