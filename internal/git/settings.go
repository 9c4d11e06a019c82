package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Settings holds the provenance.* keys of git's configuration.
type Settings map[string][]string

// Settings reads them from every scope. It works outside a repository too.
func (r Repo) Settings(ctx context.Context) (Settings, error) {
	out, err := r.Output(ctx, "config", "--null", "--get-regexp", `^provenance\.`)
	if err != nil && ExitCode(err) != 1 { // 1: no such key
		return nil, err
	}

	settings := Settings{}
	for _, entry := range splitNUL(out) {
		key, value, _ := strings.Cut(strings.TrimPrefix(entry, "provenance."), "\n")
		settings[key] = append(settings[key], value)
	}
	return settings, nil
}

// Value returns the setting provenance.NAME, which the variable PROVENANCE_NAME overrides.
// Only settings that a reader needs are read this way.
func (s Settings) Value(name string) string {
	if value := os.Getenv(variable(name)); value != "" {
		return value
	}
	if values := s[strings.ToLower(name)]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Paths returns every value of provenance.NAME, with "~/" expanded, and then the list in the variable PROVENANCE_NAME.
func (s Settings) Paths(name string) []string {
	var paths []string
	for _, path := range s[strings.ToLower(name)] {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			home, _ := os.UserHomeDir() // without one the path leads nowhere, like any other wrong path
			path = filepath.Join(home, rest)
		}
		paths = append(paths, path)
	}
	return append(paths, filepath.SplitList(os.Getenv(variable(name)))...)
}

func variable(name string) string { return "PROVENANCE_" + strings.ToUpper(name) }

// IsTrue reads a setting's value as git reads a boolean.
func IsTrue(value string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value))
}
