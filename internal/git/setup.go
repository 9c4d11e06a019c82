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
	// own is true for an entry that git would not find from another git directory.
	own bool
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
	return &Setup{filepath.Join(here, up), filepath.FromSlash(commonDir), parseConfig(string(list))}, nil
}

func parseConfig(list string) []configEntry {
	var entries []configEntry
	var includers []string // the files that are being read, of which each includes the next
	conditionalFrom := 0   // how many of them come before the first includeIf; 0 if none
	for fields := range slices.Chunk(strings.Split(list, "\x00"), 3) {
		if len(fields) < 3 {
			break
		}
		scope, origin := fields[0], fields[1]
		key, value, hasValue := strings.Cut(fields[2], "\n")
		if !hasValue {
			value = "true"
		}
		switch at := slices.Index(includers, origin); {
		case at >= 0:
			includers = includers[:at+1]
		case len(entries) > 0 && strings.HasPrefix(entries[len(entries)-1].key, "include"):
			includers = append(includers, origin)
		default:
			includers = []string{origin}
		}
		if len(includers) <= conditionalFrom {
			conditionalFrom = 0
		}
		entries = append(entries, configEntry{key, value, conditionalFrom > 0 || scope != "global" && scope != "system"})
		if conditionalFrom == 0 && strings.HasPrefix(key, "includeif.") {
			conditionalFrom = len(includers)
		}
	}
	return entries
}

func (s *Setup) value(key string) string {
	for _, entry := range slices.Backward(s.entries) {
		if entry.key == key {
			return entry.value
		}
	}
	return ""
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

// Holds reports whether dir lies in one of the repository's worktrees, present or gone, and in no other repository inside it.
func (s *Setup) Holds(dir string) bool {
	return whereabouts(s.CommonDir, dir).IsOurs
}
