package rank

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"provenance/internal/git"
	"provenance/internal/parse/cilog"
)

const (
	// maxDiffLines is shared out among the commits of a range.
	maxDiffLines   = 200_000
	maxSourceBytes = 512 << 10
	// allSourcesBytes bounds the time and memory that following calls takes in a large repository.
	allSourcesBytes = 6 << 20
)

// Input is all that a ranking rests on.
type Input struct {
	// Commits are newest first.
	Commits []Commit
	// Contents has files as they are at the end of the range.
	Contents map[string]string
	Failures []cilog.Failure
}

// Commit is one of a range.
type Commit struct {
	Subject string
	git.Changes
}

// DiffLimit returns how many lines are read of each commit's diff, in a range of so many.
func DiffLimit(commits int) int { return maxDiffLines / max(commits, 1) }

// Load reads the diffs of a range, and the sources that bear on the failures.
// commits are newest first, and paths are the files of the newest.
func Load(
	ctx context.Context, repo git.Repo, commits []git.Commit, paths []string, failures []cilog.Failure,
) (Input, error) {
	diffs, err := repo.Changes(ctx, git.IDsOf(commits), DiffLimit(len(commits)))
	if err != nil {
		return Input{}, err
	}

	input := Input{Failures: failures}
	for _, commit := range commits {
		input.Commits = append(input.Commits, Commit{Subject: commit.Subject, Changes: *diffs[commit.SHA]})
	}

	input.Contents, err = readSources(ctx, repo, commits[0].SHA, input.sourcesAmong(paths))
	return input, err
}

// How much a file is worth reading.
const (
	testBesideChanged = iota + 1
	otherCode
	codeBesideChanged
	testBesideTrace
	codeBesideTrace
	changedFile
	namedAfterTest
	tracedFile
)

// sourcesAmong lists the files worth reading, the most useful first.
func (in Input) sourcesAmong(paths []string) []string {
	worth := map[string]int{}
	changedDirectories := map[string]bool{}
	for _, file := range slices.Concat(lastNames(in.Commits)...) {
		if IsCode(file) {
			worth[file] = changedFile
			changedDirectories[path.Dir(file)] = true
		}
	}

	tracedPackages := map[string]bool{}
	tracedStems := map[string]bool{}
	tracedLanguages := map[string]bool{}
	for _, failure := range in.Failures {
		for _, place := range failure.Trace {
			worth[place.File] = tracedFile
			tracedPackages[packageOf(place.File)] = true
			tracedStems[stem(place.File)] = true
			tracedLanguages[path.Ext(place.File)] = true
		}
	}

	var worthReading []string
	for _, file := range paths {
		if IsCode(file) {
			isTest := IsTest(file)
			switch besideTrace := tracedPackages[packageOf(file)]; {
			case besideTrace && tracedStems[stem(file)]:
				worth[file] = max(worth[file], namedAfterTest)
			case worth[file] > 0: // it is changed, or in a trace
			case besideTrace && isTest:
				worth[file] = testBesideTrace
			case besideTrace:
				worth[file] = codeBesideTrace
			case changedDirectories[path.Dir(file)] && isTest:
				worth[file] = testBesideChanged
			case changedDirectories[path.Dir(file)]:
				worth[file] = codeBesideChanged
			case tracedLanguages[path.Ext(file)] && !isTest && !vendored().MatchString(file):
				worth[file] = otherCode // it may lie on the way from the test to a change
			}
		}
		if worth[file] > 0 {
			worthReading = append(worthReading, file)
		}
	}

	slices.SortStableFunc(worthReading, func(a, b string) int { return worth[b] - worth[a] })
	return worthReading
}

// readSources reads files until the budget is spent.
func readSources(ctx context.Context, repo git.Repo, commit string, files []string) (map[string]string, error) {
	var names []string
	for _, file := range files {
		names = append(names, commit+":"+file)
	}

	contents := map[string]string{}
	room := allSourcesBytes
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

// lastNames returns what each commit's files are called at the end of the range.
func lastNames(commits []Commit) [][]string {
	names := make([][]string, len(commits))
	moved := map[string]string{}
	for i, commit := range commits {
		for _, file := range commit.Files {
			names[i] = append(names[i], cmp.Or(moved[file.Path], file.Path))
		}
		for j, file := range commit.Files {
			if file.From != "" {
				moved[file.From] = names[i][j]
			}
		}
	}
	return names
}
