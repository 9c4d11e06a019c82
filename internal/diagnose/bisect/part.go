package bisect

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"provenance/internal/git"
	"provenance/internal/parse/cilog"
)

// A changedFile is a file that a commit changed, with its lines before and after. Each line keeps its ending.
type changedFile struct {
	git.FilePair
	before, after []string
	isGenerated   bool
}

func (f *changedFile) path() string { return cmp.Or(f.After.Path, f.Before.Path) }

// hasLineParts is false of a file that can only be taken back whole: a new, deleted, generated or binary one, or a link.
func (f *changedFile) hasLineParts() bool {
	return len(f.Hunks) > 0 && f.Before.IsRegular() && f.After.IsRegular() && !f.isGenerated
}

// A span is lines of a file, counted from 0, without the line at its end.
type span struct{ start, end int }

func (s span) size() int { return s.end - s.start }

// A part is a piece of a commit that can be taken back by itself.
type part struct {
	file *changedFile
	// removed are lines of the file before, and added those that took their place.
	removed, added span
	// isFile is true of the part that is the file's name and mode, and its content too if that has no parts.
	isFile bool
}

// partsOf returns the same parts to every caller.
func (b *bisection) partsOf(ctx context.Context, parent, commit int) (parts []part, err error) {
	key := [2]int{parent, commit}
	if b.parts[key] == nil {
		b.parts[key], err = partsOf(ctx, b.testbed.workspace.Repo(), b.graph.ids[parent], b.graph.ids[commit])
	}
	return b.parts[key], err
}

// partsOf splits what a commit changed into hunks.
func partsOf(ctx context.Context, repo git.Repo, parent, commit string) ([]part, error) {
	pairs, err := repo.Compare(ctx, parent, commit)
	if err != nil {
		return nil, err
	}
	contents, err := readLines(ctx, repo, pairs)
	if err != nil {
		return nil, err
	}

	var parts []part
	for _, pair := range pairs {
		file := &changedFile{FilePair: pair, before: contents[pair.Before.ID], after: contents[pair.After.ID]}
		file.isGenerated = isGenerated(file)
		if !file.hasLineParts() {
			whole := part{file: file, removed: span{0, len(file.before)}, added: span{0, len(file.after)}, isFile: true}
			parts = append(parts, whole)
			continue
		}

		parts = append(parts, hunksOf(file)...)
		if pair.Before.Path != pair.After.Path || pair.Before.Mode != pair.After.Mode {
			parts = append(parts, part{file: file, isFile: true})
		}
	}
	return parts, nil
}

// readLines reads the files that are text, by their ids.
func readLines(ctx context.Context, repo git.Repo, pairs []git.FilePair) (map[string][]string, error) {
	var ids []string
	for _, pair := range pairs {
		for _, file := range []git.File{pair.Before, pair.After} {
			if len(pair.Hunks) > 0 && file.IsRegular() {
				ids = append(ids, file.ID)
			}
		}
	}

	contents := map[string][]string{}
	for object, err := range repo.Objects(ctx, ids) {
		if err != nil {
			return nil, err
		}
		contents[object.Name] = slices.Collect(strings.Lines(string(object.Data)))
	}
	return contents, nil
}

func hunksOf(file *changedFile) []part {
	var parts []part
	growth := 0 // how many lines longer the earlier hunks have made the file

	for _, hunk := range file.Hunks {
		added := 0
		for _, line := range hunk.Lines {
			if line[0] == '+' {
				added++
			}
		}
		removed := len(hunk.Lines) - added

		// Git counts from 1, and gives a hunk that adds nothing the number of the line before it.
		start := hunk.Start - min(added, 1)
		parts = append(parts, part{
			file:    file,
			removed: span{start - growth, start - growth + removed},
			added:   span{start, start + added},
		})
		growth += added - removed
	}
	return parts
}

func (p part) removedLines() []string { return p.file.before[p.removed.start:p.removed.end] }
func (p part) addedLines() []string   { return p.file.after[p.added.start:p.added.end] }

// size counts the removed and the added lines.
func (p part) size() int { return p.removed.size() + p.added.size() }

// onlyAdds is true of new lines and of a new file.
func (p part) onlyAdds() bool {
	if p.isFile {
		return p.file.Before == git.File{}
	}
	return p.removed.size() == 0
}

// place is where the part starts in the commit's version. Removed lines have the number of the next.
func (p part) place() cilog.Place {
	if p.isFile && p.added.size() == 0 {
		return cilog.Place{File: p.file.path()}
	}
	return cilog.Place{File: p.file.path(), Line: p.added.start + 1}
}
