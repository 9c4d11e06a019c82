package main

import (
	"context"
	"encoding/json"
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

// modules have quick tests. Every third is held out, so add them in threes at the end.
var modules = []string{
	"github.com/blang/semver/v4@v4.0.0",
	"github.com/dustin/go-humanize@v1.1.0",
	"github.com/golang-jwt/jwt/v5@v5.3.1",
	"github.com/google/uuid@v1.6.0",
	"github.com/gorilla/mux@v1.8.1",
	"github.com/gorilla/schema@v1.4.1",
	"github.com/huandu/xstrings@v1.6.4",
	"github.com/magiconair/properties@v1.18.13",
	"github.com/Masterminds/semver/v3@v3.4.0",
	"github.com/mitchellh/mapstructure@v1.5.0",
	"github.com/russross/blackfriday/v2@v2.1.0",
	"github.com/spf13/pflag@v1.0.10",

	"github.com/beevik/etree@v1.5.0",
	"github.com/emicklei/go-restful/v3@v3.12.1",
	"github.com/hashicorp/go-version@v1.7.0",
	"github.com/jessevdk/go-flags@v1.6.1",
	"github.com/olekukonko/tablewriter@v0.0.5",
	"github.com/teambition/rrule-go@v1.8.2",
}

type module struct {
	path string
	held bool
}

func (m module) name() string     { return strings.Join(strings.FieldsFunc(m.path, separates)[1:3], "-") }
func (m module) cases() int       { return 12 }
func (m module) heldOut(int) bool { return m.held }

func separates(r rune) bool { return r == '/' || r == '@' }

func (m module) plant(random *rand.Rand, repository, work string) (bug, error) {
	files, err := m.download(work)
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
	var bugs []bug
	for _, file := range top.GoFiles {
		found, err := possibleBugs(file, files[file])
		if err != nil {
			return bug{}, err
		}
		bugs = append(bugs, found...)
	}
	for _, i := range random.Perm(len(bugs)) {
		planted := bugs[i]
		caught, err := planted.caught(work)
		if err != nil {
			return bug{}, err
		}
		if !caught {
			continue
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
	return bug{}, errors.New("the tests catch no bug")
}

// download copies the module to work, and returns its files.
func (m module) download(work string) (map[string][]byte, error) {
	cmd := exec.CommandContext(context.Background(), "go", "mod", "download", "-json", m.path)
	cmd.Dir = os.TempDir() // outside any module, whose go.sum would be changed
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go mod download: %w: %s", err, out)
	}
	var downloaded struct{ Dir string }
	if err := json.Unmarshal(out, &downloaded); err != nil {
		return nil, err
	}
	tree := os.DirFS(downloaded.Dir)
	if err := os.CopyFS(work, tree); err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	return files, fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = os.ReadFile(filepath.Join(work, path))
		}
		return err
	})
}
