package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"provenance/internal/git"
)

// A step is a commit. It starts from tree, or else from the step before, and writes files over it.
type step struct {
	tree    string
	message string
	files   map[string][]byte
}

// writeHistory makes the steps the whole of a repository's branch.
func writeHistory(repository string, steps []step) error {
	var stream bytes.Buffer
	for i, step := range steps {
		fmt.Fprintf(&stream, "commit refs/heads/replay\ncommitter Dev <dev@example.com> %d +0000\n",
			1_700_000_000+i*600)
		fmt.Fprintf(&stream, "data %d\n%s\n", len(step.message), step.message)
		if step.tree != "" {
			fmt.Fprintf(&stream, "M 040000 %s \"\"\n", step.tree)
		}
		for _, path := range slices.Sorted(maps.Keys(step.files)) {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(step.files[path]), step.files[path])
		}
	}

	repo := git.Repo{Dir: repository}
	if _, err := repo.Pipe(context.Background(), stream.Bytes(), "fast-import", "--quiet"); err != nil {
		return err
	}
	_, err := runGit(repository, "symbolic-ref", "HEAD", "refs/heads/replay")
	return err
}

func runGit(dir string, args ...string) (string, error) {
	return git.Repo{Dir: dir}.Line(context.Background(), args...)
}
