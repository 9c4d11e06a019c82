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
	"strconv"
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
		Strong tally `json:"strong"`
		// Own is the cases from this project's history.
		Own         tally `json:"own"`
		Newest      tally `json:"newest"`
		Largest     tally `json:"largest"`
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
			Suspects []struct {
				SHA   string
				Score float64
			}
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
		if filepath.Base(filepath.Dir(dir)) == (ownHistory{}).name() {
			tallies.Own.add(ranked, culprit)
		}
		largest, err := bySize(repository, revisions)
		if err != nil {
			return err
		}
		tallies.Largest.add(largest, culprit)
		tallies.Newest.add(newest, culprit)
		// The commits that touched the failing file come first, and then the rest, each newest first.
		byFile := strings.Fields(touching)
		byFile = append(byFile, slices.DeleteFunc(newest, func(sha string) bool { return strings.Contains(touching, sha) })...)
		tallies.FailingFile.add(byFile, culprit)
		if verbose {
			log.Printf("%s: rank %d, %s evidence (%.2f), %s:%d", dir, slices.Index(ranked, culprit)+1, report.Evidence, report.Suspects[0].Score, planted.File, planted.Line)
		}
	}
	return json.NewEncoder(os.Stdout).Encode(tallies)
}

// bySize orders commits by the lines that they add outside the tests. A bug is likelier in a large
// one, and this shows how much of a score that alone explains.
func bySize(repository, revisions string) ([]string, error) {
	stats, err := runGit(repository, "log", "--full-history", "--sparse", "--format=%H", "--numstat", revisions, "--", "*.go", ":!*_test.go")
	var commits []string
	added := map[string]int{}
	for line := range strings.Lines(stats) {
		if fields := strings.Fields(line); len(fields) == 1 {
			commits = append(commits, fields[0])
		} else if len(fields) > 1 {
			count, _ := strconv.Atoi(fields[0]) // a binary file has a dash
			added[commits[len(commits)-1]] += count
		}
	}
	slices.SortStableFunc(commits, func(a, b string) int { return added[b] - added[a] })
	return commits, err
}
