package main

import (
	"fmt"
	"os"
	"path/filepath"

	json "github.com/go-json-experiment/json/v1"
)

// A regression is a case: a range of commits, of which one makes a test fail.
type regression struct {
	Range   string `json:"range"`
	Guilty  string `json:"guilty"`
	Planted bool   `json:"planted,omitempty"`
	dir     string
}

func (r regression) repository() string { return filepath.Join(r.dir, "repository") }
func (r regression) log() string        { return filepath.Join(r.dir, "ci.log") }
func (r regression) project() string    { return filepath.Base(filepath.Dir(r.dir)) }

// set names the directory in which the case was found.
func (r regression) set() string { return filepath.Base(filepath.Dir(filepath.Dir(r.dir))) }

func readCases(dirs []string) ([]regression, error) {
	var cases []regression
	for _, dir := range dirs {
		dir, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}

		files, _ := filepath.Glob(filepath.Join(dir, "*", "*", "case.json")) // a bad pattern finds none
		if len(files) == 0 {
			return nil, fmt.Errorf("%s has no PROJECT/NAME/case.json", dir)
		}

		for _, file := range files {
			found := regression{dir: filepath.Dir(file)}
			content, err := os.ReadFile(file)
			if err == nil {
				err = json.Unmarshal(content, &found)
			}
			if err != nil {
				return nil, fmt.Errorf("read %s: %w", file, err)
			}
			cases = append(cases, found)
		}
	}
	return cases, nil
}

// save writes case.json last, since that marks the case as whole.
func (r regression) save(log []byte) error {
	description, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := os.WriteFile(r.log(), log, 0o600); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.dir, "case.json"), description, 0o600)
}
