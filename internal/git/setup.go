package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Setup is what it takes to reach a repository's remotes from another git directory.
type Setup struct {
	// Top is the top of the worktree, from which a remote's relative path counts.
	Top string
	// CommonDir is the git directory that all worktrees share.
	CommonDir string
	entries   []configEntry
}

type configEntry struct {
	key, value string
	// isLocal is true for an entry that git would not find from another git directory.
	isLocal bool
}

// Setup reads where the repository is, and its whole configuration.
func (r Repo) Setup(ctx context.Context) (*Setup, error) {
	places, err := r.Line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir", "--show-cdup")
	if err != nil {
		return nil, err
	}
	commonDir, up, _ := strings.Cut(places, "\n")

	here, err := filepath.Abs(r.Dir)
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	if err != nil {
		return nil, fmt.Errorf("find the worktree: %w", err)
	}

	list, err := r.Output(ctx, "config", "--list", "--null", "--show-scope", "--show-origin")
	if err != nil {
		return nil, err
	}

	return &Setup{
		Top:       filepath.Join(here, up),
		CommonDir: filepath.FromSlash(commonDir),
		entries:   parseConfig(string(list)),
	}, nil
}

// parseConfig reads the output of "git config --list --null --show-scope --show-origin".
func parseConfig(list string) []configEntry {
	var entries []configEntry
	var includes includeChain

	for fields := range slices.Chunk(strings.Split(list, "\x00"), 3) {
		if len(fields) < 3 {
			break
		}
		scope, file := fields[0], fields[1]
		key, value, hasValue := strings.Cut(fields[2], "\n")
		if !hasValue {
			value = "true"
		}

		// The condition of an includeIf may not hold in another git directory.
		isConditional := includes.follow(file, key)
		isShared := scope == "global" || scope == "system"
		entries = append(entries, configEntry{key: key, value: value, isLocal: isConditional || !isShared})
	}
	return entries
}

// includeChain works out which file has included which, from the order in which git lists their entries.
type includeChain struct {
	// files are those being read, of which each includes the next.
	files []string
	// unconditional is how many of them come before the first includeIf, or 0 if there is none.
	unconditional int
	lastKey       string
}

// follow takes the next entry, and reports whether an includeIf leads to its file.
func (c *includeChain) follow(file, key string) (isConditional bool) {
	switch at := slices.Index(c.files, file); {
	case at >= 0:
		c.files = c.files[:at+1]
	case strings.HasPrefix(c.lastKey, "include"):
		c.files = append(c.files, file)
	default:
		c.files = []string{file}
	}
	c.lastKey = key

	if c.unconditional > 0 && len(c.files) > c.unconditional {
		return true
	}

	c.unconditional = 0
	if strings.HasPrefix(key, "includeif.") {
		c.unconditional = len(c.files)
	}
	return false
}

// value returns the last value of key, which is the one that counts, or "".
func (s *Setup) value(key string) string {
	for _, entry := range slices.Backward(s.entries) {
		if entry.key == key {
			return entry.value
		}
	}
	return ""
}

func (s *Setup) firstEntry(key string) (entry configEntry, found bool) {
	for _, entry := range s.entries {
		if entry.key == key {
			return entry, true
		}
	}
	return configEntry{}, false
}

// Settings is [Repo.Settings] without another process.
func (s *Setup) Settings() Settings {
	settings := Settings{}
	for _, entry := range s.entries {
		if name, ok := strings.CutPrefix(entry.key, "provenance."); ok {
			settings[name] = append(settings[name], entry.value)
		}
	}
	return settings
}

// Holds reports whether dir lies in one of the repository's worktrees, present or gone,
// and in no other repository inside it.
func (s *Setup) Holds(dir string) bool {
	return isInWorktree(s.CommonDir, dir)
}
