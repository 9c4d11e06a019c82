package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// A function spans the lines first to last, with its comment. It arrives in the commit of that
// number; commit 0 is the one before the range.
type function struct {
	file        string
	name        string
	first, last int
	mentions    map[string]bool
	commit      int
}

// The bounds on the lines that a run is meant to have.
const shortestRun, longestRun = 10, 40

// replay turns a package's files into a history that ends with them.
//
// Each file is cut into runs of consecutive functions, of at least 10 to 40 lines each. The runs are shuffled, and 20
// become the range, one commit each; everything else is in the commit before them. A test function arrives with the
// last run that has a function which it names. Every commit has the same subject, and only the tip need compile.
func replay(random *rand.Rand, files map[string][]byte, sources, testSources []string, planted bug) ([]step, error) {
	code, err := functionsOf(files, sources)
	if err != nil {
		return nil, err
	}
	tests, err := functionsOf(files, testSources)
	if err != nil {
		return nil, err
	}

	runs, err := shuffledRuns(random, code, planted)
	if err != nil {
		return nil, err
	}
	for i, run := range runs[:rangeLength] {
		for _, added := range run {
			added.commit = i + 1
			for _, test := range tests {
				if test.mentions[added.name] {
					test.commit = i + 1
				}
			}
		}
	}
	return stepsOf(files, slices.Concat(code, tests)), nil
}

// shuffledRuns returns at least a run for each commit, with the bug's where its age says.
func shuffledRuns(random *rand.Rand, code []*function, planted bug) ([][]*function, error) {
	var runs [][]*function
	for longest := longestRun; len(runs) < rangeLength; longest-- {
		if longest < shortestRun {
			return nil, errors.New("too few functions for a range")
		}
		runs = cut(random, code, longest)
	}
	random.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })

	guilty := slices.IndexFunc(runs, func(run []*function) bool {
		hasLine := run[0].first <= planted.Line && planted.Line <= run[len(run)-1].last
		return run[0].file == planted.File && hasLine
	})
	position := rangeLength - 1 - planted.Age
	runs[guilty], runs[position] = runs[position], runs[guilty]
	return runs, nil
}

// stepsOf returns the commit before the range, and then those that add the functions.
func stepsOf(files map[string][]byte, functions []*function) []step {
	steps := make([]step, rangeLength+1)
	for i := range steps {
		steps[i] = step{message: "Add more code", files: map[string][]byte{}}
		if i == 0 {
			steps[i].files = maps.Clone(files)
		}

		for _, f := range functions {
			if i == 0 || f.commit == i {
				steps[i].files[f.file] = asOf(i, f.file, files[f.file], functions)
			}
		}
	}
	return steps
}

// cut groups consecutive functions of a file into runs. What is left of a file joins its last run.
func cut(random *rand.Rand, functions []*function, longest int) [][]*function {
	var runs [][]*function
	linesToGo := 0
	for i, f := range functions {
		left := 0
		for _, later := range functions[i:] {
			if later.file == f.file {
				left += later.last - later.first + 1
			}
		}

		startsFile := i == 0 || functions[i-1].file != f.file
		isRunFull := linesToGo <= 0 && left >= shortestRun
		if startsFile || isRunFull {
			runs = append(runs, nil)
			linesToGo = shortestRun + random.IntN(longest-shortestRun+1)
		}

		runs[len(runs)-1] = append(runs[len(runs)-1], f)
		linesToGo -= f.last - f.first + 1
	}
	return runs
}

// asOf returns a file without the functions that arrive after a commit.
func asOf(commit int, file string, content []byte, functions []*function) []byte {
	lines := strings.SplitAfter(string(content), "\n")
	for _, f := range functions {
		if f.file == file && f.commit > commit {
			clear(lines[f.first-1 : f.last])
			if lines[f.first-2] == "\n" {
				lines[f.first-2] = ""
			}
		}
	}
	return []byte(strings.Join(lines, ""))
}

func functionsOf(files map[string][]byte, names []string) ([]*function, error) {
	var functions []*function
	positions := token.NewFileSet()
	for _, file := range names {
		parsed, err := parser.ParseFile(positions, file, files[file], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}

		for _, declaration := range parsed.Decls {
			declared, ok := declaration.(*ast.FuncDecl)
			if !ok {
				continue
			}

			start := declared.Pos()
			if declared.Doc != nil {
				start = declared.Doc.Pos()
			}

			f := &function{file: file, name: declared.Name.Name, mentions: map[string]bool{}}
			f.first = positions.Position(start).Line
			f.last = positions.Position(declared.End()).Line
			for node := range ast.Preorder(declared) {
				if identifier, ok := node.(*ast.Ident); ok {
					f.mentions[identifier.Name] = true
				}
			}
			functions = append(functions, f)
		}
	}
	return functions, nil
}
