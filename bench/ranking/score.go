package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

// A tally counts the cases, and those in which the culprit came first or among the first three.
type tally struct {
	Cases int `json:"cases"`
	Top1  int `json:"top1"`
	Top3  int `json:"top3"`
}

// add takes the culprit's position, from 0.
func (t *tally) add(position int) {
	t.Cases++
	if position == 0 {
		t.Top1++
	}
	if 0 <= position && position < 3 {
		t.Top3++
	}
}

// tallies has triage's own, and those of simple orders to compare it with.
type tallies struct {
	Triage tally `json:"triage"`
	// Strong is the cases in which triage called its evidence strong.
	Strong      tally `json:"strong"`
	Newest      tally `json:"newest"`
	FailingFile tally `json:"failingFile"`
}

func score(dirs []string) error {
	cases, err := readCases(dirs)
	if err != nil {
		return err
	}

	var all tallies
	for _, c := range cases {
		if err := all.add(c); err != nil {
			return fmt.Errorf("%s: %w", c.dir, err)
		}
	}
	return json.NewEncoder(os.Stdout).Encode(all)
}

type report struct {
	Failures []struct{ File string }
	Suspects []struct{ SHA string }
	Evidence string
}

func triage(c regression) (answer report, err error) {
	args := []string{"-C", c.repository(), "triage", c.Range, "--log", c.log(), "--json", "--no-fetch"}
	out, err := exec.CommandContext(context.Background(), "provenance", args...).Output()
	// The status is not zero when no commit has a session.
	if undecoded := json.Unmarshal(out, &answer); undecoded != nil {
		return answer, errors.Join(err, undecoded)
	}
	return answer, nil
}

func (t *tallies) add(c regression) error {
	answer, err := triage(c)
	if err != nil {
		return err
	}

	position := slices.IndexFunc(answer.Suspects, func(s struct{ SHA string }) bool { return s.SHA == c.Guilty })
	t.Triage.add(position)
	if answer.Evidence == "strong" {
		t.Strong.add(position)
	}

	list, err := runGit(c.repository(), "rev-list", "--no-merges", c.Range)
	if err != nil {
		return err
	}
	newest := strings.Fields(list)
	t.Newest.add(slices.Index(newest, c.Guilty))

	// The commits that touched the failing file come first, and then the rest, each newest first.
	var touching string
	if len(answer.Failures) > 0 && answer.Failures[0].File != "" {
		if touching, err = runGit(c.repository(), "rev-list", c.Range, "--", answer.Failures[0].File); err != nil {
			return err
		}
	}

	others := slices.DeleteFunc(newest, func(sha string) bool { return strings.Contains(touching, sha) })
	t.FailingFile.add(slices.Index(append(strings.Fields(touching), others...), c.Guilty))
	return nil
}
