package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// libraries are packages of Go's standard library that have quick tests, and build outside it.
var libraries = []string{
	"regexp/syntax", "text/template/parse", "go/constant", "net/mail", "encoding/xml", "net/textproto", "math/cmplx",
}

// A library is one of them, by its import path.
type library string

func (l library) name() string { return strings.ReplaceAll(string(l), "/", "-") }
func (library) cases() int     { return 8 }

func (l library) plant(random *rand.Rand, repository, work string) (bug, error) {
	files, err := l.copyTo(work)
	if err != nil {
		return bug{}, err
	}
	top, err := build.ImportDir(work, 0)
	if err != nil {
		return bug{}, err
	}
	if log, passed, err := goTest(work, "."); !passed {
		return bug{}, errors.Join(err, fmt.Errorf("the tests fail with no bug:\n%s", log))
	}

	planted, err := drawBug(random, work, files, top.GoFiles)
	if err != nil {
		return bug{}, err
	}
	planted.Age = random.IntN(rangeLength)
	files[planted.File] = planted.apply(files[planted.File])

	steps, err := replay(random, files, top.GoFiles, slices.Concat(top.TestGoFiles, top.XTestGoFiles), planted)
	if err != nil {
		return bug{}, err
	}
	if _, err := runGit("", "init", "--bare", "--template=", repository); err != nil {
		return bug{}, err
	}
	return planted, writeHistory(repository, steps)
}

// drawBug returns a bug in one of the sources that the tests catch.
func drawBug(random *rand.Rand, work string, files map[string][]byte, sources []string) (bug, error) {
	var bugs []bug
	for _, file := range sources {
		found, err := possibleBugs(file, files[file])
		if err != nil {
			return bug{}, err
		}
		bugs = append(bugs, found...)
	}

	for _, i := range random.Perm(len(bugs)) {
		if caught, err := bugs[i].caught(work); caught || err != nil {
			return bugs[i], err
		}
	}
	return bug{}, errors.New("the tests catch no bug")
}

// copyTo makes the package a module of its own in work, and returns its files.
// It leaves out the tests that import what only the standard library may.
func (l library) copyTo(work string) (map[string][]byte, error) {
	root, err := exec.CommandContext(context.Background(), "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	tree := os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src", string(l)))

	module := "example.com/" + string(l)
	files := map[string][]byte{"go.mod": []byte("module " + module + "\n\ngo 1.26\n")}
	err = fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}

		content, err := fs.ReadFile(tree, path)
		isInternalTest := strings.HasSuffix(path, "_test.go") && bytes.Contains(content, []byte("\t\"internal/"))
		if !isInternalTest {
			files[path] = bytes.ReplaceAll(content, []byte(`"`+l+`"`+"\n"), []byte(`"`+module+`"`+"\n"))
		}
		return err
	})
	if err != nil {
		return nil, err
	}

	for path, content := range files {
		path = filepath.Join(work, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return nil, err
		}
	}
	return files, nil
}
