// Package disk finds agents' stores and the transcripts in them. It opens no transcript.
package disk

import (
	"os"
	"path/filepath"
	"strings"
)

// Home returns the directory that a variable names, or else a path under the user's home.
// It is empty if there is neither.
func Home(variable, underHome string) string {
	if dir := os.Getenv(variable); dir != "" {
		return dir
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, underHome)
	}
	return ""
}

// Under returns a path in a directory, or "" if that is "", as it is without a home.
func Under(dir, name string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, name)
}

// Stores returns the directories called name that exist, each of which is one of dirs or lies directly in one.
func Stores(name string, dirs ...string) []string {
	var stores []string
	for _, dir := range dirs {
		if dir != "" {
			stores = append(stores, filepath.Join(dir, name))
		}
		if filepath.Base(dir) == name {
			stores = append(stores, dir)
		}
	}
	return Existing(stores...)
}

// Within returns where a command ran that was asked to run in dir, which may be empty or relative to base.
func Within(base, dir string) string {
	if filepath.IsAbs(dir) || IsWindowsPath(dir) {
		return dir
	}
	return filepath.Join(base, dir)
}

// IsWindowsPath reports whether a path is an absolute one of Windows, on whichever system it is read.
func IsWindowsPath(path string) bool {
	return strings.HasPrefix(path, `\\`) || (len(path) > 2 && (path[1:3] == `:\` || path[1:3] == ":/"))
}
