package main

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"path/filepath"
)

const rangeLength = 20

// A source makes planted cases.
//
// Each is a one-line bug, the log of the real "go test" that it fails, and a range of 20 commits of which one,
// at a uniformly drawn position, holds the bug among its other changes. The bug is drawn uniformly from the places
// in function bodies where an operator, number, boolean or string can be changed or a statement dropped.
// Bugs that do not compile, or that no test catches, are drawn again.
type source interface {
	name() string
	cases() int
	// plant makes a bare repository whose HEAD~20..HEAD is the range, and returns the bug with its log.
	// It may use the directory work.
	plant(random *rand.Rand, repository, work string) (bug, error)
}

func plantAll(dir, project string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}

	var sources []source
	for _, path := range libraries {
		sources = append(sources, library(path))
	}
	sources = append(sources, ownHistory{project})

	for _, from := range sources {
		for i := range from.cases() {
			if err := plantOne(from, i, dir); err != nil {
				return fmt.Errorf("%s, case %d: %w", from.name(), i, err)
			}
		}
	}
	return nil
}

// plantOne makes a case, unless it is there already.
func plantOne(from source, index int, dir string) error {
	made := regression{
		Range:   fmt.Sprintf("HEAD~%d..HEAD", rangeLength),
		Planted: true,
		dir:     filepath.Join(dir, from.name(), fmt.Sprintf("%02d", index)),
	}
	if _, err := os.Stat(filepath.Join(made.dir, "case.json")); err == nil {
		return nil
	}

	work := filepath.Join(dir, "work")
	if err := errors.Join(os.RemoveAll(made.dir), os.RemoveAll(work)); err != nil {
		return err
	}

	// The name and the number decide the case, so that it is the same on every machine.
	seed := fnv.New64()
	seed.Write([]byte(from.name()))
	planted, err := from.plant(rand.New(rand.NewPCG(seed.Sum64(), uint64(index))), made.repository(), work)
	if err != nil {
		return err
	}

	if made.Guilty, err = runGit(made.repository(), "rev-parse", fmt.Sprint("HEAD~", planted.Age)); err != nil {
		return err
	}
	return errors.Join(made.save(planted.log), os.RemoveAll(work))
}
