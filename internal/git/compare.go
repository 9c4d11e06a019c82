package git

import (
	"context"
	"strings"
)

// File is a version of a file. The zero value stands for one that is absent.
type File struct {
	// Path is from the top of the worktree. Mode is octal, as in "100644".
	Path, Mode, ID string
}

// IsRegular reports whether f is neither absent, nor a link, nor a submodule.
func (f File) IsRegular() bool { return strings.HasPrefix(f.Mode, "100") }

// FilePair is a file as it is in a parent and in a commit.
type FilePair struct {
	Before, After File
	// Hunks have no lines of context. A binary file has none.
	Hunks []Hunk
}

// Compare returns the files in which a commit differs from one of its parents.
func (r Repo) Compare(ctx context.Context, parent, commit string) ([]FilePair, error) {
	raw, err := r.Output(ctx, "diff-tree", "-r", "-M", "--raw", "-z", parent, commit)
	if err != nil {
		return nil, err
	}
	diff, err := r.DiffBetween(ctx, parent, commit)
	if err != nil {
		return nil, err
	}

	hunks := map[string][]Hunk{}
	for _, file := range diff.Files {
		hunks[file.Path] = file.Hunks
	}

	// An entry is ":MODE MODE ID ID STATUS" and a path, or two paths for a file that was moved.
	var pairs []FilePair
	for fields := splitNUL(raw); len(fields) > 1; {
		words := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		status := words[4][0]
		last := 1
		if status == 'R' {
			last = 2
		}

		pair := FilePair{Hunks: hunks[fields[last]]}
		if status != 'A' {
			pair.Before = File{Path: fields[1], Mode: words[0], ID: words[2]}
		}
		if status != 'D' {
			pair.After = File{Path: fields[last], Mode: words[1], ID: words[3]}
		}
		pairs = append(pairs, pair)
		fields = fields[last+1:]
	}
	return pairs, nil
}
