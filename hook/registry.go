package hook

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provenance/internal/git"
)

// registryPath is a file that lists the git directories with an installation, one a line. It lets
// an uninstall leave what the others share.
func registryPath() string {
	home, _ := os.UserHomeDir() // without one, writing the file fails and says so
	return filepath.Join(cmp.Or(os.Getenv("XDG_STATE_HOME"), home+"/.local/state"), "provenance", "repositories")
}

// registered returns those of the listed git directories, and of more, that have an installation now.
func registered(ctx context.Context, more ...string) []string {
	text, _ := readOptional(registryPath()) // at worst an extension is removed early, of which the hook warns
	dirs := append(strings.Split(text, "\n"), more...)
	slices.Sort(dirs)
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool {
		if dir == "" {
			return true
		}
		binary, _ := readConfig(ctx, git.Repo{}, "--file", filepath.Join(dir, "config"), binarySetting)
		return binary == ""
	})
}

// register brings the list up to date.
func (j *job) register(ctx context.Context) error {
	dirs := registered(ctx, j.CommonDir)
	if len(dirs) == 0 {
		return removeOptional(registryPath())
	}
	list := strings.Join(dirs, "\n") + "\n"
	if text, _ := readOptional(registryPath()); text == list {
		return nil
	}
	return createFile(registryPath(), []byte(list), 0o600)
}

// otherUser names an installation that is left, if there is one.
func (j *job) otherUser(ctx context.Context) string {
	if binary, _ := readConfig(ctx, j.repo, "--global", binarySetting); binary != "" {
		return "the global installation"
	}
	for _, dir := range registered(ctx, j.CommonDir) {
		return strings.TrimSuffix(dir, string(filepath.Separator)+".git")
	}
	return ""
}

// otherUserOf names another repository whose installation has the same hooks directory, if there is one.
func (j *job) otherUserOf(ctx context.Context, hooksDir string) string {
	if isWithin(j.CommonDir, hooksDir) || isWithin(j.Top, hooksDir) {
		return ""
	}
	for _, dir := range registered(ctx) {
		if paths, err := (git.Repo{Dir: dir}).HookPaths(ctx); err == nil && dir != j.CommonDir && paths.Hooks == hooksDir {
			return strings.TrimSuffix(dir, string(filepath.Separator)+".git")
		}
	}
	return ""
}
