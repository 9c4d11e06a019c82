package git

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
)

// TrackedFiles returns the path from the top of every file in the index, sorted.
func (r Repo) TrackedFiles(ctx context.Context) ([]string, error) {
	out, err := r.Output(ctx, "ls-files", "-z", "--full-name", "--deduplicate", "--", ":/")
	return splitNUL(out), err
}

// Authorship says who wrote a commit, and when, in Unix milliseconds.
type Authorship struct {
	SHA, Author string
	Time        int64
}

// Authorships lists a range, or a commit's history, with the last written first.
func (r Repo) Authorships(ctx context.Context, revision string) (list []Authorship, err error) {
	out, err := r.Output(ctx, "rev-list", "--format=%H %at %an", "--encoding=UTF-8", "--end-of-options", revision, "--")
	if ExitCode(err) == 128 {
		return nil, unknownRevision(revision, err)
	}

	for line := range strings.SplitSeq(string(out), "\n") {
		// Each commit also has a line "commit ID".
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64) // a malformed date is taken for 1970
			list = append(list, Authorship{SHA: fields[0], Author: fields[2], Time: 1000 * seconds})
		}
	}
	slices.SortStableFunc(list, func(a, b Authorship) int { return cmp.Compare(b.Time, a.Time) })
	return list, err
}

// LineBefore returns the line of the old file that stood where a line of the new one stands.
func (f FileDiff) LineBefore(line int) int {
	added, _ := slices.BinarySearch(f.Added, line)
	before := line - added
	for _, removed := range f.Removed {
		if removed < before {
			before++
		}
	}
	return before
}
