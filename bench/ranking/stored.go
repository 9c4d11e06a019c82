package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	json "github.com/go-json-experiment/json/v1"
	"github.com/klauspost/compress/zstd"

	"provenance/internal/diagnose/rank"
)

// storedCases is the file from which the weights are fitted: JSON, compressed with zstd. It has no text of any project.
type storedCases struct {
	Clues []string     `json:"clues"`
	Cases []storedCase `json:"cases"`
}

type storedCase struct {
	Set     string `json:"set"`
	Project string `json:"project"`
	Name    string `json:"name"`
	Planted bool   `json:"planted"`
	// Guilty is an index into Commits, which are newest first.
	Guilty int `json:"guilty"`
	// A commit has a row for the lines that are alike: how many they are, and then each clue in units of clueStep.
	Commits [][][]int `json:"commits"`
}

func printExamples(dirs []string) error {
	cases, err := readCases(dirs)
	if err != nil {
		return err
	}

	stored := storedCases{Clues: rank.ClueNames[:]}
	for _, c := range cases {
		e, err := observe(context.Background(), c)
		if err != nil {
			return fmt.Errorf("%s: %w", c.dir, err)
		}
		stored.Cases = append(stored.Cases, e.stored())
	}

	compressed, err := zstd.NewWriter(os.Stdout, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(compressed).Encode(stored), compressed.Close())
}

func (e example) stored() storedCase {
	c := storedCase{Set: e.set, Project: e.project, Name: e.name, Planted: e.isPlanted, Guilty: e.guilty}
	for _, commit := range e.commits {
		rows := [][]int{}
		for _, alike := range commit {
			row := []int{int(alike.count)}
			for _, clue := range alike.clues {
				row = append(row, int(math.Round(float64(clue)/clueStep)))
			}
			rows = append(rows, row)
		}
		slices.SortFunc(rows, func(a, b []int) int { return slices.Compare(a[1:], b[1:]) }) // for a smaller file
		c.Commits = append(c.Commits, rows)
	}
	return c
}

func readExamples(file string) ([]example, error) {
	compressed, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer compressed.Close()
	text, err := zstd.NewReader(compressed)
	if err != nil {
		return nil, err
	}
	defer text.Close()

	var stored storedCases
	if err := json.NewDecoder(text).Decode(&stored); err != nil {
		return nil, fmt.Errorf("read %s: %w", file, err)
	}
	if !slices.Equal(stored.Clues, rank.ClueNames[:]) {
		return nil, fmt.Errorf("%s has other clues than the ranking; observe the cases again", file)
	}

	var examples []example
	for _, c := range stored.Cases {
		examples = append(examples, c.example())
	}
	return examples, nil
}

func (c storedCase) example() example {
	e := example{set: c.Set, project: c.Project, name: c.Name, isPlanted: c.Planted, guilty: c.Guilty}
	for _, rows := range c.Commits {
		commit := make([]lines, len(rows))
		for i, row := range rows {
			commit[i].count = float64(row[0])
			for j, steps := range row[1:] {
				commit[i].clues[j] = float32(clueStep * float64(steps))
			}
		}
		e.commits = append(e.commits, commit)
	}
	return e
}
