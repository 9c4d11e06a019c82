package main

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"

	"provenance/internal/diagnose/rank"
	"provenance/internal/git"
	"provenance/internal/parse/cilog"
)

// clueStep is what the clues are rounded to.
const clueStep = 0.05

// An example is a case as the ranking sees it.
type example struct {
	set, project, name string
	isPlanted          bool
	// commits has the lines of each, and guilty is an index into it.
	commits [][]lines
	guilty  int
}

// lines are those of a commit that have the same clues.
type lines struct {
	clues [rank.ClueCount]float32
	count float64
}

func observe(ctx context.Context, c regression) (example, error) {
	repo := git.Repo{Dir: c.repository()}
	commits, err := repo.Select(ctx, c.Range)
	if err != nil {
		return example{}, err
	}
	guilty := slices.IndexFunc(commits, func(commit git.Commit) bool { return commit.SHA == c.Guilty })
	if guilty < 0 {
		return example{}, errors.New("the guilty commit is not in the range")
	}

	paths, err := repo.Files(ctx, commits[0].SHA)
	if err != nil {
		return example{}, err
	}

	log, err := os.Open(c.log())
	if err != nil {
		return example{}, err
	}
	defer log.Close()
	result, err := cilog.Parse(log, cilog.NewFiles(paths))
	if err != nil {
		return example{}, err
	}

	input, err := rank.Load(ctx, repo, commits, paths, result.Failures)
	if err != nil {
		return example{}, err
	}

	observed := example{set: c.set(), project: c.project(), name: filepath.Base(c.dir), isPlanted: c.Planted, guilty: guilty}
	for _, clues := range rank.Observe(input) {
		observed.commits = append(observed.commits, grouped(clues))
	}
	return observed, nil
}

// grouped rounds the clues, so that many lines become one and fitting is quick.
func grouped(all []rank.Clues) []lines {
	var groups []lines
	index := map[[rank.ClueCount]float32]int{}
	for _, clues := range all {
		var key [rank.ClueCount]float32
		for i, clue := range clues {
			key[i] = float32(clueStep * math.Round(clue/clueStep))
		}

		if _, ok := index[key]; !ok {
			index[key] = len(groups)
			groups = append(groups, lines{clues: key})
		}
		groups[index[key]].count++
	}
	return groups
}
