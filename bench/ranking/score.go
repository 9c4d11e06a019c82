package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A tally counts the cases, and those in which the culprit came first or among the first three.
type tally struct {
	Cases int `json:"cases"`
	Top1  int `json:"top1"`
	Top3  int `json:"top3"`
}

func (t *tally) add(order []string, culprit string) {
	t.Cases++
	if order[0] == culprit {
		t.Top1++
	}
	if slices.Contains(order[:3], culprit) {
		t.Top3++
	}
}

// score runs the provenance on the PATH over the cases, and prints the tallies as JSON.
func score(cases []string, verbose bool) error {
	var tallies struct {
		Triage tally `json:"triage"`
		// Strong is the cases in which triage called its evidence strong.
		Strong      tally `json:"strong"`
		Newest      tally `json:"newest"`
		FailingFile tally `json:"failingFile"`
	}
	revisions := fmt.Sprintf("HEAD~%d..HEAD", rangeLength)
	for _, dir := range cases {
		planted, err := readBug(dir)
		if err != nil {
			return err
		}
		repository := filepath.Join(dir, "repository")
		out, err := exec.CommandContext(context.Background(), "provenance", "-C", repository, "triage", revisions, "--log", "../ci.log", "--json").Output()
		var report struct {
			Failures []struct{ File string }
			Suspects []struct{ SHA string }
			Evidence string
		}
		// The status is not zero when no commit has a session.
		if undecoded := json.Unmarshal(out, &report); undecoded != nil {
			return fmt.Errorf("triage %s: %w", dir, errors.Join(err, undecoded))
		}
		var ranked []string
		for _, suspect := range report.Suspects {
			ranked = append(ranked, suspect.SHA)
		}
		list, err := runGit(repository, "rev-list", revisions)
		if err != nil {
			return err
		}
		newest, touching := strings.Fields(list), ""
		if len(report.Failures) > 0 && report.Failures[0].File != "" {
			if touching, err = runGit(repository, "rev-list", revisions, "--", report.Failures[0].File); err != nil {
				return err
			}
		}
		culprit := newest[planted.Age]
		tallies.Triage.add(ranked, culprit)
		if report.Evidence == "strong" {
			tallies.Strong.add(ranked, culprit)
		}
		tallies.Newest.add(newest, culprit)
		// The commits that touched the failing file come first, and then the rest, each newest first.
		byFile := strings.Fields(touching)
		byFile = append(byFile, slices.DeleteFunc(newest, func(sha string) bool { return strings.Contains(touching, sha) })...)
		tallies.FailingFile.add(byFile, culprit)
		if verbose {
			log.Printf("%s: rank %d, %s evidence, %s:%d", dir, slices.Index(ranked, culprit)+1, report.Evidence, planted.File, planted.Line)
		}
	}
	return json.NewEncoder(os.Stdout).Encode(tallies)
}
