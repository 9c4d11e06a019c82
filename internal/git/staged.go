package git

import (
	"bufio"
	"bytes"
	"context"
	"slices"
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

	changes, err := readChanges(bufio.NewReader(bytes.NewReader(append(patch, patchEnd+"\n"...))), maxLines)
	if err != nil {
		return Changes{}, err
	}
	return *changes, nil
}
