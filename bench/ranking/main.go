// Command ranking measures how often "provenance triage" names the commit that planted a bug.
//
// A case is a one-line bug, the log of the real "go test" that it fails, and a range of 20 commits
// of which one, at a uniformly drawn position, holds the bug among its other changes. The bug is
// drawn uniformly from the places in function bodies where an operator, number, boolean or string
// can be changed or a statement dropped. Bugs that do not compile, or that no test catches, are
// drawn again, so every log is a failing test, a panic or a timeout.
//
// The histories are of two kinds.
//
// A module's source is replayed. Each file of its top package is cut into runs of consecutive
// functions, of at least 10 to 40 lines each. The runs are shuffled, and the last 20 become the
// range, one commit each; everything else is in the commit before them. A test function arrives
// with the last run that has a function which it names. Every commit has the same kind of subject,
// none has a session, and only the tip need compile.
//
// This project's own first commits are taken as they are, with the bug written into the commit that
// added its line and into those after it. The tests of the line's package are run at the tip.
//
// Every third module of the list and every third case from this project are held out:
// they are scored only with -held-out, which is not to be used while tuning.
package main

import (
	"errors"
	"flag"
	"fmt"
	"hash/fnv"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
)

const rangeLength = 20

// A source makes cases. Each has a bare repository whose HEAD~20..HEAD is the range. The log and
// the answer lie beside the repository.
type source interface {
	name() string
	cases() int
	heldOut(index int) bool
	// plant makes the repository, and returns the bug with its log. It may use the directory work.
	plant(random *rand.Rand, repository, work string) (bug, error)
}

func main() {
	cache := flag.String("cache", "", "keep the cases in `DIR`, and make only those that it lacks")
	project := flag.String("project", "", "also take cases from this project's history in `DIR`")
	heldOut := flag.Bool("held-out", false, "score the held-out third instead of the tuning cases")
	verbose := flag.Bool("v", false, "list each case's rank on stderr")
	flag.Parse()
	if err := run(*cache, *project, *heldOut, *verbose); err != nil {
		log.Fatal(err)
	}
}

func run(cache, project string, heldOut, verbose bool) error {
	if !filepath.IsAbs(cache) {
		return errors.New("-cache needs an absolute path")
	}
	var sources []source
	for i, path := range modules {
		sources = append(sources, module{path: path, held: i%3 == 2})
	}
	if project != "" {
		sources = append(sources, ownHistory{project})
	}
	chosen := make([][]string, len(sources))
	var group errgroup.Group
	group.SetLimit(2)
	for i, from := range sources {
		group.Go(func() (err error) {
			chosen[i], err = makeCases(from, cache, heldOut)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return score(slices.Concat(chosen...), verbose)
}

// makeCases makes the cases that the cache lacks, and returns the directories of one part of them.
func makeCases(from source, cache string, heldOut bool) ([]string, error) {
	var dirs []string
	work := filepath.Join(cache, "work", from.name())
	for i := range from.cases() {
		dir := filepath.Join(cache, from.name(), fmt.Sprintf("%02d", i))
		if from.heldOut(i) == heldOut {
			dirs = append(dirs, dir)
		}
		if _, err := readBug(dir); err == nil {
			continue
		}
		if err := errors.Join(os.RemoveAll(dir), os.RemoveAll(work)); err != nil {
			return nil, err
		}
		seed := fnv.New64()
		seed.Write([]byte(from.name()))
		planted, err := from.plant(rand.New(rand.NewPCG(seed.Sum64(), uint64(i))), filepath.Join(dir, "repository"), work)
		if err == nil {
			err = planted.save(dir)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, case %d: %w", from.name(), i, err)
		}
	}
	return dirs, os.RemoveAll(work)
}
