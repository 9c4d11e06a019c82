// Package settings reads an agent's own settings. Those that cannot be read leave the agent's defaults.
package settings

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"

	"provenance/agent/internal/disk"
	"provenance/agent/internal/jsonl"
	"provenance/internal/base/files"
	"provenance/internal/git"
)

const name = "settings.json"

// Read decodes the settings in a directory over value. They may have comments and trailing commas.
func Read(dir string, value any) {
	content, err := files.Read(disk.Under(dir, name))
	if err != nil {
		return
	}

	content = append(bytes.TrimPrefix(content, []byte("\uFEFF")), '\n') // a comment ends only with its line
	if plain, err := hujson.Standardize(content); err == nil {
		_ = jsonl.Unmarshal(plain, value)
	}
}

// Directories returns where one setting points: the user's, in userDir, and that of the repository in which this
// process runs, in its directory projectDir. A relative path is taken from the top of that repository.
// A repository is not trusted, so its own setting is followed only within it.
func Directories[T any](userDir, projectDir string, setting func(T) string) []string {
	var top string
	if here, err := os.Getwd(); err == nil {
		checkout, _ := git.Locate(here)
		top = checkout.Top
	}

	pathIn := func(dir string) string {
		var all T
		Read(dir, &all)
		return expand(top, setting(all))
	}

	dirs := []string{pathIn(userDir)}
	for _, own := range disk.Existing(pathIn(disk.Under(top, projectDir))) {
		if files.IsWithin(top, own) {
			dirs = append(dirs, own)
		}
	}
	return dirs
}

// expand returns "" for a path that is empty, or that has nothing to start from.
func expand(top, path string) string {
	rest, isUnderHome := strings.CutPrefix(os.ExpandEnv(path), "~")
	switch {
	case isUnderHome:
		return disk.Home("", rest)
	case rest == "" || filepath.IsAbs(rest):
		return rest
	default:
		return disk.Under(top, rest)
	}
}
