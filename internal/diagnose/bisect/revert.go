package bisect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"provenance/internal/git"
)

// without returns the version of a commit in which some of its parts are taken back.
func without(workspace *git.Workspace, commit string, parts []part) (version, error) {
	var removed []string
	var added []git.File
	for _, ofFile := range byFile(parts) {
		reverted, err := revertFile(workspace, ofFile)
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

	tree, err := workspace.Alter(commit, removed, added)
	return version{commit: commit, tree: tree, without: labelOf(parts)}, err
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
	var lines []string
	next := 0
	for _, p := range slices.SortedFunc(slices.Values(parts), comparePlaces) {
		if p.isFile {
			reverted = file.Before
			continue
		}
		lines = append(lines, file.after[next:p.added.start]...)
		lines = append(lines, p.removedLines()...)
		next = p.added.end
	}
	lines = append(lines, file.after[next:]...)

	// What was a file's last line may have no ending, and now have another after it.
	for i := range len(lines) - 1 {
		lines[i] = strings.TrimSuffix(lines[i], "\n") + "\n"
	}

	var err error
	reverted.ID, err = workspace.Store(strings.Join(lines, ""))
	return reverted, err
}

func comparePlaces(a, b part) int {
	return cmp.Or(
		strings.Compare(a.file.path(), b.file.path()),
		a.added.start-b.added.start,
		a.removed.start-b.removed.start,
	)
}
