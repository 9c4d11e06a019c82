package git

import (
	"context"
	"fmt"
	"strings"
)

// TrackedFiles returns the path from the top of every file in the index, sorted.
func (r Repo) TrackedFiles(ctx context.Context) ([]string, error) {
	out, err := r.Output(ctx, "ls-files", "-z", "--full-name", "--deduplicate", "--", ":/")
	return splitNUL(out), err
}

// HistoryPart returns the ids of a range, or of a commit's history, newest first: at most count, after the first skip.
func (r Repo) HistoryPart(ctx context.Context, revision string, skip, count int) ([]string, error) {
	out, err := r.Output(ctx, "rev-list", fmt.Sprint("--skip=", skip), fmt.Sprint("--max-count=", count),
		"--end-of-options", revision, "--")
	if ExitCode(err) == 128 {
		return nil, unknownRevision(revision, err)
	}
	return strings.Fields(string(out)), err
}
