package triage

import (
	"context"
	"path"
	"slices"
	"strings"

	"provenance/internal/cilog"
	"provenance/internal/git"
	"provenance/internal/triage/rank"
)

const (
	maxSourceBytes = 512 << 10
	// allSourcesBytes bounds the time and memory that following calls takes in a large repository.
	allSourcesBytes = 4 << 20
)

func filesAt(ctx context.Context, repo git.Repo, commit string) ([]string, error) {
	out, err := repo.Output(ctx, "ls-tree", "-r", "-z", "--name-only", "--full-tree", commit)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

// sourcesFor lists the files worth reading, the most useful first: those in a trace, the changed
// ones, and the code beside each.
func sourcesFor(paths []string, changes [][]git.FileChange, failures []cilog.Failure) []string {
	const inTrace, changed, besideTrace, besideChanged = 4, 3, 2, 1
	files, directories := map[string]int{}, map[string]int{}
	for _, file := range slices.Concat(rank.LastNames(changes)...) {
		if rank.IsCode(file) {
			files[file], directories[path.Dir(file)] = changed, besideChanged
		}
	}
	for _, failure := range failures {
		for _, place := range failure.Trace {
			files[place.File], directories[path.Dir(place.File)] = inTrace, besideTrace
		}
	}
	var wanted []string
	for _, file := range paths {
		if files[file] == 0 && directories[path.Dir(file)] > 0 && rank.IsCode(file) {
			files[file] = directories[path.Dir(file)]
		}
		if files[file] > 0 {
			wanted = append(wanted, file)
		}
	}
	slices.SortStableFunc(wanted, func(a, b string) int { return files[b] - files[a] })
	return wanted
}

// readSources reads files until the budget is spent.
func readSources(ctx context.Context, repo git.Repo, commit string, files []string) (map[string]string, error) {
	var names []string
	for _, file := range files {
		names = append(names, commit+":"+file)
	}
	contents, room := map[string]string{}, allSourcesBytes
	for object, err := range repo.Objects(ctx, names) {
		if err != nil || room <= 0 {
			return contents, err
		}
		if len(object.Data) <= maxSourceBytes {
			contents[strings.TrimPrefix(object.Name, commit+":")] = string(object.Data)
			room -= len(object.Data)
		}
	}
	return contents, nil
}
