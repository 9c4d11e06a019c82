package replay

import (
	"cmp"
	"slices"
	"strings"

	"provenance/internal/git"
	"provenance/internal/session/activity"
	"provenance/transcript"
)

// removed returns the removed lines whose edit is known. added are the lines that have found theirs.
func (r *replay) removed(edits []*activity.Edit, added []Line) (lines []Line) {
	if len(r.file.Removed) == 0 {
		return nil
	}

	writers := map[int]*activity.Edit{}
	for _, line := range added {
		writers[line.Number] = line.Edit
	}
	removers := r.removers(edits, added)
	remaining := make(map[string]int, len(r.committed))
	for _, l := range r.committed {
		remaining[l.key]++
	}

	for _, hunk := range r.file.Hunks {
		texts, _ := hunk.Sides()
		found := r.removersIn(hunk, removers, writers)

		for i, edit := range found {
			if text := strings.TrimSuffix(texts[i][1:], "\r"); edit != nil {
				proves := remaining[keyOf(text)] == 0 && isDistinctive(text) && r.stands(edit, remaining)
				lines = append(lines, Line{Number: hunk.OldStart + i, Text: text, Edit: edit, Proves: proves, IsExact: proves})
			}
		}
	}
	return lines
}

// removers has the edits that took lines out of a file.
type removers struct {
	// byKey has those that show the line, oldest first.
	byKey map[string][]*activity.Edit
	// whole is the last that deleted the file or wrote it anew, if the change has its result.
	whole       *activity.Edit
	keptByWhole map[string]int
}

func (r *replay) removers(edits []*activity.Edit, added []Line) removers {
	isRemoved := map[string]bool{}
	for _, number := range r.file.Removed {
		isRemoved[r.parent[min(number, len(r.parent))-1].key] = true
	}
	hasKey := func(key string, l line) bool { return key == l.key }
	isOfRemoved := func(key string) bool { return isRemoved[key] }

	t := removers{byKey: map[string][]*activity.Edit{}}
	for _, edit := range edits {
		wroteSome := func() bool { return slices.ContainsFunc(added, func(line Line) bool { return line.Edit == edit }) }
		switch {
		case edit.Op == transcript.Delete && r.file.After == "":
			t.whole = edit
		case edit.Op == transcript.Write && !edit.Cut && (wroteSome() || slices.EqualFunc(r.textOf(edit).newKeys, r.committed, hasKey)):
			t.whole = edit
		}

		for result, original := range r.rewrites[edit] {
			if keyOf(result) != keyOf(original) {
				t.byKey[keyOf(original)] = append(t.byKey[keyOf(original)], edit)
			}
		}
		if fewer := r.textOf(edit).fewer; slices.ContainsFunc(fewer, isOfRemoved) && !r.isInParent(edit) {
			for _, key := range fewer {
				t.byKey[key] = append(t.byKey[key], edit)
			}
		}
	}

	if t.whole != nil {
		t.keptByWhole = countsOf(r.textOf(t.whole).newKeys)
	}
	return t
}

// removersIn returns the edit behind each line that a hunk removes, or nil.
func (r *replay) removersIn(hunk git.Hunk, t removers, writers map[int]*activity.Edit) []*activity.Edit {
	removed, added := hunk.Sides()
	var replacers []*activity.Edit
	for i := range added {
		if edit := writers[hunk.Start+i]; edit != nil && !slices.Contains(replacers, edit) {
			replacers = append(replacers, edit)
		}
	}

	found := make([]*activity.Edit, len(removed))
	for i, text := range removed {
		key := keyOf(text[1:])
		if len(key) < significantBytes {
			continue
		}

		// The same line may have been taken out in several places, so the edit that wrote this hunk goes first.
		removers := t.byKey[key]
		at := slices.IndexFunc(removers, func(edit *activity.Edit) bool { return slices.Contains(replacers, edit) })
		switch {
		case at >= 0:
			found[i] = removers[at]
		case len(removers) > 0:
			found[i] = removers[len(removers)-1]
		case t.whole != nil && (t.keptByWhole[key] == 0 || slices.Contains(replacers, t.whole)):
			found[i] = t.whole
		case len(replacers) == 1 && replacers[0].Form == activity.Program:
			found[i] = replacers[0]
		}
	}

	// A brace or a blank line goes with the nearest edit that shows it being taken out, or else with the lines around it.
	nearest := cmp.Or(slices.Concat(found, replacers, []*activity.Edit{t.whole})...)
	for i, text := range removed {
		if SignificantKey(text[1:]) != "" {
			nearest = found[i]
			continue
		}

		removedIt := func(edit *activity.Edit) bool { return slices.Contains(t.byKey[keyOf(text[1:])], edit) }
		found[i] = nearest
		if at := slices.IndexFunc(found[i+1:], removedIt); at >= 0 && !removedIt(nearest) {
			found[i] = found[i+1+at]
		}
	}
	return found
}

// stands reports whether the file still has what an edit left in the place of its old text.
func (r *replay) stands(edit *activity.Edit, remaining map[string]int) bool {
	if edit.Form != activity.Literal {
		return true
	}

	// The first and last line of a replacement may be parts of lines.
	keys := r.textOf(edit).newKeys
	isLost := func(key string) bool { return len(key) >= distinctiveBytes && remaining[key] == 0 }
	return len(keys) <= 2 || !slices.ContainsFunc(keys[1:len(keys)-1], isLost)
}
