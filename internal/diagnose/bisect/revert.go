package bisect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/git"
)

// without returns a version in which some parts of its commit are taken back.
func (t *testbed) without(v version, parts []part) (version, error) {
	var removed []string
	var added []git.File
	for _, ofFile := range byFile(parts) {
		reverted, err := revertFile(t.workspace, ofFile)
		if err != nil {
			return version{}, err
		}

		if path := ofFile[0].file.After.Path; path != "" {
			removed = append(removed, path)
		}
		if reverted.Path != "" {
			added = append(added, reverted)
		}
	}

	return t.alter(v, "without "+labelOf(parts), removed, added)
}

// labelOf names some parts in a few words. Several removed lines can have the same place.
func labelOf(parts []part) string {
	first := parts[0].place()
	if len(parts) == 1 {
		return first.Where()
	}
	if second := parts[1].place(); len(parts) == 2 && second != first {
		return first.Where() + " and " + second.Where()
	}
	return fmt.Sprintf("%s and %d more", first.Where(), len(parts)-1)
}

// byFile groups parts, and keeps their order.
func byFile(parts []part) [][]part {
	var groups [][]part
	indexes := map[*changedFile]int{}
	for _, p := range parts {
		if _, known := indexes[p.file]; !known {
			indexes[p.file] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[p.file]] = append(groups[indexes[p.file]], p)
	}
	return groups
}

// revertFile takes back parts of one file.
func revertFile(workspace *git.Workspace, parts []part) (git.File, error) {
	file := parts[0].file
	if !file.hasLineParts() {
		return file.Before, nil
	}

	reverted := file.After
	if slices.ContainsFunc(parts, func(p part) bool { return p.isFile }) {
		reverted = file.Before
	}

	var err error
	reverted.ID, err = workspace.Store(file.contentWithout(parts))
	return reverted, err
}

// contentWithout returns a file with some of its lines taken back.
func (f *changedFile) contentWithout(parts []part) string {
	var lines []string
	next := 0
	for _, p := range slices.SortedFunc(slices.Values(parts), comparePlaces) {
		if p.isFile {
			continue
		}
		lines = append(lines, f.after[next:p.added.start]...)
		lines = append(lines, p.removedLines()...)
		next = p.added.end
	}
	return joinLines(append(lines, f.after[next:]...))
}

// joinLines gives an ending to what was a file's last line, if another now comes after it.
func joinLines(lines []string) string {
	for i := range len(lines) - 1 {
		lines[i] = strings.TrimSuffix(lines[i], "\n") + "\n"
	}
	return strings.Join(lines, "")
}

func comparePlaces(a, b part) int {
	return cmp.Or(
		strings.Compare(a.file.path(), b.file.path()),
		a.added.start-b.added.start,
		a.removed.start-b.removed.start,
	)
}
