package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ownCommits is how much of this project's history is used, so that the cases stay the same as it grows.
const ownCommits = 40

// triesPerWindow bounds the bugs that are tried in one stretch of commits, since each takes two runs of the tests.
const triesPerWindow = 4

// ownHistory takes this project's first commits as they are, with the bug written into the commit that added
// its line and into those after it. The tests of the line's package are run at the tip.
type ownHistory struct{ dir string }

func (ownHistory) name() string { return "provenance" }
func (ownHistory) cases() int   { return 12 }

func (h ownHistory) plant(random *rand.Rand, repository, work string) (bug, error) {
	if _, err := runGit("", "clone", "--shared", "--no-checkout", h.dir, work); err != nil {
		return bug{}, err
	}
	list, err := runGit(work, "rev-list", "--reverse", "--first-parent", "HEAD")
	if err != nil {
		return bug{}, err
	}
	commits := strings.Fields(list)
	if len(commits) < ownCommits {
		return bug{}, fmt.Errorf("the clone has %d commits, and the first %d are needed", len(commits), ownCommits)
	}

	// The position is drawn first, so that it stays uniform though many commits can hold no bug.
	age := random.IntN(rangeLength)
	for _, start := range random.Perm(ownCommits - rangeLength) {
		window := commits[start : start+rangeLength+1]
		bugs, err := bugsOf(work, window[rangeLength-age], window[rangeLength])
		if err != nil {
			return bug{}, err
		}

		for _, i := range random.Perm(len(bugs))[:min(triesPerWindow, len(bugs))] {
			planted := bugs[i]
			planted.Age = age
			if made, err := tryBug(&planted, window, repository, work); made || err != nil {
				return planted, err
			}
		}
	}
	return bug{}, errors.New("the tests catch no bug")
}

// tryBug makes the repository if the bug can be written into the commits, and the tests fail only with it.
func tryBug(planted *bug, window []string, repository, work string) (made bool, err error) {
	steps, usable, err := rewrite(work, window, *planted)
	if err != nil || !usable {
		return false, err
	}
	if _, passed, err := goTest(work, filepath.Dir(planted.File)); err != nil || !passed {
		return false, err
	}
	if caught, err := planted.caught(work); err != nil || !caught {
		return false, err
	}

	if err := writeHistory(work, steps); err != nil {
		return false, err
	}
	// The case gets none of the original commits, which would show the line as it was.
	_, err = runGit("", "clone", "--bare", "--no-local", "--single-branch", "--template=", work, repository)
	return true, err
}

// bugsOf checks out tip, and lists the bugs in lines that are still the commit's. It leaves out
// packages that have no tests, and the command, whose tests are slow.
func bugsOf(work, commit, tip string) ([]bug, error) {
	if _, err := runGit(work, "checkout", "--force", "--detach", tip); err != nil {
		return nil, err
	}
	changed, err := runGit(work, "diff", "--name-only", commit+"^", commit,
		"--", "*.go", ":!*_test.go", ":!cmd", ":!e2e", ":!bench")
	if err != nil {
		return nil, err
	}

	var bugs []bug
	for file := range strings.FieldsSeq(changed) {
		content, err := os.ReadFile(filepath.Join(work, file))
		tests, _ := filepath.Glob(filepath.Join(work, filepath.Dir(file), "*_test.go"))
		if err != nil || len(tests) == 0 {
			continue
		}

		found, err := possibleBugs(file, content)
		if err != nil {
			return nil, err
		}

		blame, err := runGit(work, "blame", "-ls", "--root", tip, "--", file)
		if err != nil {
			return nil, err
		}
		owners := strings.Split(blame, "\n")
		isOthers := func(b bug) bool { return !strings.HasPrefix(owners[b.Line-1], commit) }
		bugs = append(bugs, slices.DeleteFunc(found, isOthers)...)
	}
	return bugs, nil
}

// rewrite writes the bug into its commit and those after it.
// That is not usable unless each of them has the line just once.
func rewrite(work string, window []string, planted bug) (steps []step, usable bool, err error) {
	for i, commit := range window {
		description, err := runGit(work, "log", "-1", "--format=%T%n%s", commit)
		if err != nil {
			return nil, false, err
		}
		tree, subject, _ := strings.Cut(description, "\n")
		steps = append(steps, step{tree: tree, message: subject})
		if i < rangeLength-planted.Age {
			continue
		}

		content, _ := runGit(work, "cat-file", "blob", commit+":"+planted.File) // a missing file lacks the line
		if strings.Count(content, "\n"+planted.Old+"\n") != 1 {
			return nil, false, nil
		}
		content = strings.Replace(content, "\n"+planted.Old+"\n", "\n"+planted.New+"\n", 1)
		steps[i].files = map[string][]byte{planted.File: []byte(content + "\n")}
	}
	return steps, true, nil
}
