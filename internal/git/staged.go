package git

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
)

// StagedChanges reads the first maxLines lines of what a commit of the index would change.
func (r Repo) StagedChanges(ctx context.Context, maxLines int) (Changes, error) {
	return r.changesOf(ctx, maxLines, "diff-index", "--cached", "--ita-invisible-in-index", "HEAD")
}

// AutoMergedChanges is the same for what git's unfinished merge or cherry-pick made, whatever has become of it since.
func (r Repo) AutoMergedChanges(ctx context.Context, maxLines int) (Changes, error) {
	return r.changesOf(ctx, maxLines, "diff-tree", "-r", "HEAD", "AUTO_MERGE")
}

func (r Repo) changesOf(ctx context.Context, maxLines int, command string, args ...string) (Changes, error) {
	patch, err := r.Output(ctx, slices.Concat(diffArguments(command, 0), args, []string{"--"})...)
	if err != nil {
		return Changes{}, err
	}

	// readChanges wants a commit's id above each patch.
	id := strings.Repeat("0", 40)
	all, err := readChanges(io.MultiReader(strings.NewReader(id+"\n"), bytes.NewReader(patch)), maxLines)
	if err != nil {
		return Changes{}, err
	}
	return *all[id], nil
}
