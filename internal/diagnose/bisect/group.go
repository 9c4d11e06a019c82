package bisect

import (
	"slices"
	"strings"
	"unicode"

	"provenance/internal/diagnose/rank"
)

// groupByNames puts together the parts that may not build without each other: those that mention a name which
// the commit brings in, takes away or defines anew. The groups are in the order of their first parts.
func groupByNames(parts []part) [][]part {
	binding := bindingNames(parts)

	// Each part points to an earlier one of its group, and the first to itself.
	earlier := make([]int, len(parts))
	firstOf := func(i int) int {
		for earlier[i] != i {
			i = earlier[i]
		}
		return i
	}
	join := func(a, b int) {
		a = firstOf(a)
		b = firstOf(b)
		earlier[max(a, b)] = min(a, b)
	}

	lastUser := map[string]int{}
	for i, p := range parts {
		earlier[i] = i
		for _, name := range namesIn(p.changedCode()) {
			if !binding[name] {
				continue
			}
			if other, isUsed := lastUser[name]; isUsed {
				join(i, other)
			}
			lastUser[name] = i
		}
	}

	groups := make([][]part, len(parts))
	for i, p := range parts {
		groups[firstOf(i)] = append(groups[firstOf(i)], p)
	}
	return slices.DeleteFunc(groups, func(group []part) bool { return len(group) == 0 })
}

// bindingNames returns the names that a changed line defines, and those that the files have only before or only after.
func bindingNames(parts []part) map[string]bool {
	const (
		before = 1 << iota
		after
		both = before | after
	)

	binding := map[string]bool{}
	sides := map[string]int{}
	for _, ofFile := range byFile(parts) {
		file := ofFile[0].file
		for _, name := range namesIn(file.before) {
			sides[name] |= before
		}
		for _, name := range namesIn(file.after) {
			sides[name] |= after
		}

		for _, p := range ofFile {
			for _, line := range p.changedCode() {
				binding[rank.DefinedName(file.path(), line)] = true
			}
		}
	}

	for name, side := range sides {
		isNumber := unicode.IsDigit(rune(name[0]))
		if side != both && !isNumber {
			binding[name] = true
		}
	}
	return binding
}

// changedCode returns a part's removed and added lines, if its file is code.
func (p part) changedCode() []string {
	if !rank.IsCode(p.file.path()) {
		return nil
	}
	return slices.Concat(p.removedLines(), p.addedLines())
}

func namesIn(lines []string) []string {
	separates := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

	var names []string
	for _, line := range lines {
		names = slices.AppendSeq(names, strings.FieldsFuncSeq(line, separates))
	}
	return names
}
