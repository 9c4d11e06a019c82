package replay

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"provenance/internal/base/lazy"
	"provenance/internal/parse/patch"
	"provenance/internal/session/activity"
)

// revertReplacement puts an edit's old text back in the place of its new one, if that is still there to the letter.
func (r *replay) revertReplacement(edit *activity.Edit) bool {
	before := unixText(edit.Old)
	after := unixText(edit.New)

	// A short text may stand anywhere by chance.
	if len(r.textOf(edit).newStripped) < significantBytes {
		return false
	}

	// An insertion is of whole lines.
	occurrences := slices.DeleteFunc(find(r.lines, after), func(s occurrence) bool { return before == "" && s.column > 0 })
	if len(occurrences) > 0 && r.isInParent(edit) {
		occurrences = slices.DeleteFunc(occurrences, func(s occurrence) bool { return r.hasAddedText(s) })
	}
	if len(occurrences) == 0 {
		return false
	}
	if !edit.All {
		occurrences = []occurrence{r.likeliest(occurrences, edit)}
	}

	// From the end, so that the earlier occurrences stay where they are.
	end := len(r.lines)
	for _, s := range slices.Backward(occurrences) {
		if s.last < end {
			r.restore(s, before, after, edit)
			end = s.first
		}
	}
	return true
}

// occurrence is where a text stands: from a column of its first line to somewhere in its last.
type occurrence struct{ first, last, column int }

// find returns the occurrences at which lines have a text. They do not overlap.
func find(lines []line, wanted string) (occurrences []occurrence) {
	parts := strings.Split(wanted, "\n")
	height := len(parts) - 1

	// free is the first column that no occurrence has taken.
	free := 0
	for first := 0; first+height < len(lines); {
		column := -1
		if height < 2 || lines[first+1].text == parts[1] { // most lines fail this, and it is quick
			column = columnOf(parts, lines[first:], free)
		}
		switch {
		case column < 0:
			first++
			free = 0
			continue
		case height == 0:
			free = column + len(wanted)
		default:
			free = len(parts[height])
		}
		occurrences = append(occurrences, occurrence{first, first + height, column})
		first += height
	}
	return occurrences
}

// columnOf returns where the lines of a text start in the first of lines, at or after a column, or -1.
func columnOf(parts []string, lines []line, from int) int {
	start := lines[0].text[from:]
	last := len(parts) - 1
	if last == 0 {
		if at := strings.Index(start, parts[0]); at >= 0 {
			return from + at
		}
		return -1
	}

	if !strings.HasSuffix(start, parts[0]) || !strings.HasPrefix(lines[last].text, parts[last]) {
		return -1
	}
	for i := 1; i < last; i++ {
		if lines[i].text != parts[i] {
			return -1
		}
	}
	return len(lines[0].text) - len(parts[0])
}

func (r *replay) hasAddedText(s occurrence) bool {
	// A text that ends with a line break reaches into the next line, but has nothing of it.
	lines := r.lines[s.first:max(s.last, s.first+1)]
	return slices.ContainsFunc(lines, func(l line) bool { return r.claims[l.number] != nil })
}

// likeliest prefers an occurrence with lines that nobody has claimed, and then the one nearest to where the agent says it was.
func (r *replay) likeliest(occurrences []occurrence, edit *activity.Edit) occurrence {
	distance := func(s occurrence) int {
		distance := max(s.first+1-edit.Line, edit.Line-s.first-1)
		if !slices.ContainsFunc(r.lines[s.first:s.last+1], func(l line) bool { return r.mayClaim(l, edit) }) {
			distance += len(r.lines) + edit.Line
		}
		return distance
	}
	return slices.MinFunc(occurrences, func(a, b occurrence) int { return distance(a) - distance(b) })
}

func (r *replay) restore(s occurrence, before, after string, edit *activity.Edit) {
	current := r.lines[s.first : s.last+1]
	text := joined(current)
	head, tail := text[:s.column], text[s.column+len(after):]

	// What stands beside the edit's text on its first and last line must have been there before.
	// If it was not, someone has changed that line since.
	if !r.wasThere(head) {
		r.undo(edit, func(l line) bool { return l.number == current[0].number })
	}
	if !r.wasThere(tail) && !strings.HasSuffix(after, "\n") {
		r.undo(edit, func(l line) bool { return l.number == current[len(current)-1].number })
	}
	r.replaceLines(s.first, s.last+1, head+before+tail, edit)
}

func (r *replay) wasThere(text string) bool {
	key := keyOf(text)
	return key == "" || strings.Contains(r.known(), key)
}

// replaceLines puts text in the place of some lines. The edit gets those that do not survive that.
func (r *replay) replaceLines(from, to int, text string, edit *activity.Edit) {
	var restored []line
	restoredKeys := keysOf(text)
	for i, text := range strings.Split(text, "\n") {
		restored = append(restored, line{text: text, key: restoredKeys[i]})
	}

	var currentKeys []string
	current := r.lines[from:to]
	for _, l := range current {
		currentKeys = append(currentKeys, l.key)
	}

	for i, earlier := range patch.Match(restoredKeys, currentKeys) {
		switch {
		case earlier < 0:
			r.claim(current[i], claim{edit: edit, strength: firm, isExact: true})
			continue
		case restored[earlier].text != current[i].text, r.isAmongChanges(from + i):
			r.claim(current[i], claim{edit: edit, isExact: true})
		}
		restored[earlier].number = current[i].number
	}
	r.lines = slices.Replace(r.lines, from, to, restored...)
}

// isAmongChanges reports whether a line is a brace or a blank line that git counts as added. Which
// of several such lines is the new one is a matter of taste, and git's may differ from ours.
func (r *replay) isAmongChanges(index int) bool {
	l := r.lines[index]
	return len(l.key) < significantBytes && r.claims[l.number] != nil
}

// revertRewrite reverts an edit inside a line, such as that of sed. Its new text alone says
// too little, so a line counts only if the edit turns a line that the file is known to have had into it.
func (r *replay) revertRewrite(edit *activity.Edit) bool {
	hasText := func(l line, text string) bool { return l.text == text }
	isNew := func(l line) bool { return l.number == 0 || r.claims[l.number] != nil }

	found := false
	for result, original := range sortedRewrites(r.rewrites[edit]) {
		texts := strings.Split(result, "\n")
		height := len(texts)
		for from := len(r.lines) - height; from >= 0; from-- {
			lines := r.lines[from : from+height]
			if slices.EqualFunc(lines, texts, hasText) && slices.ContainsFunc(lines, isNew) {
				r.replaceLines(from, from+height, original, edit)
				from -= height - 1
				found = true
			}
		}
	}
	return found
}

func sortedRewrites(rewrites map[string]string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, result := range slices.Sorted(maps.Keys(rewrites)) {
			if !yield(result, rewrites[result]) {
				return
			}
		}
	}
}

// maxRewrites bounds the lines that one edit is followed through. A pattern such as .* matches all.
const maxRewrites = 500

// rewritesOf applies each edit inside a line to the lines that the file had by then: the parent's
// and those of earlier edits. It returns the original of each result.
func rewritesOf(parent []line, edits []*activity.Edit) map[*activity.Edit]map[string]string {
	// Nothing after the last such edit matters, and mostly there is none.
	for len(edits) > 0 && !isInsideLine(edits[len(edits)-1]) {
		edits = edits[:len(edits)-1]
	}
	if len(edits) == 0 {
		return nil
	}

	all := map[*activity.Edit]map[string]string{}
	var known []string
	for _, l := range parent {
		known = append(known, l.text)
	}

	for _, edit := range edits {
		if !isInsideLine(edit) {
			known = append(known, linesOf(edit.New)...)
			continue
		}

		rewrite := rewriterOf(edit)
		all[edit] = map[string]string{}
		for _, original := range known {
			result := rewrite(original)
			isNewResult := result != original && all[edit][result] == ""
			if isNewResult && len(all[edit]) < maxRewrites {
				all[edit][result] = original
				known = append(known, linesOf(result)...)
			}
		}
	}
	return all
}

func isInsideLine(edit *activity.Edit) bool {
	return edit.Form == activity.Pattern || (edit.Old != "" && !strings.Contains(edit.Old, "\n"))
}

// rewriterOf returns what an edit inside a line does to a line.
func rewriterOf(edit *activity.Edit) func(string) string {
	if edit.Form == activity.Pattern {
		return substitution(edit)
	}

	count := 1
	if edit.All {
		count = -1
	}
	replacement := unixText(edit.New)
	return func(line string) string { return strings.Replace(line, edit.Old, replacement, count) }
}

func substitution(edit *activity.Edit) func(string) string {
	pattern, err := regexp.Compile(edit.Old)
	if err != nil {
		return func(line string) string { return line } // it has a back-reference, or another feature that Go lacks
	}

	matches := lazy.Matcher(edit.Old)
	return func(line string) string {
		if !matches(line) {
			return line
		}
		if edit.All {
			return pattern.ReplaceAllString(line, edit.New)
		}

		match := pattern.FindStringSubmatchIndex(line)
		return line[:match[0]] + string(pattern.ExpandString(nil, edit.New, line, match)) + line[match[1]:]
	}
}
