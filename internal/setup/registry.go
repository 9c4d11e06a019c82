package setup

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"provenance/internal/base/files"
	"provenance/internal/git"
)

// registryPath is a file that lists the git directories with an installation, one a line. It lets
// an uninstall leave what the others share.
func registryPath() (string, error) { return files.StatePath("repositories") }

// registered returns those of the listed git directories, and of more, that have an installation now.
func registered(ctx context.Context, more ...string) []string {
	// Without the list an extension may be removed early, of which the hook then warns.
	path, _ := registryPath()
	text, _ := files.ReadOptional(path)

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
	path, err := registryPath()
	if err != nil {
		return err
	}

	dirs := registered(ctx, j.CommonDir)
	if len(dirs) == 0 {
		return files.RemoveOptional(path)
	}

	list := strings.Join(dirs, "\n") + "\n"
	if text, _ := files.ReadOptional(path); text == list {
		return nil
	}
	return files.Create(path, []byte(list), 0o600)
}

// otherUser names an installation that is left, if there is one.
func (j *job) otherUser(ctx context.Context) string {
	if binary, _ := readConfig(ctx, j.repo, "--global", binarySetting); binary != "" {
		return "the global installation"
	}
	if dirs := registered(ctx, j.CommonDir); len(dirs) > 0 {
		return repositoryName(dirs[0])
	}
	return ""
}

// otherUserOf names another repository whose installation has the same hooks directory, if there is one.
func (j *job) otherUserOf(ctx context.Context, hooksDir string) string {
	if files.IsWithin(j.CommonDir, hooksDir) || files.IsWithin(j.Top, hooksDir) {
		return ""
	}

	for _, dir := range registered(ctx) {
		paths, err := git.Repo{Dir: dir}.HookPaths(ctx)
		if err == nil && dir != j.CommonDir && paths.Hooks == hooksDir {
			return repositoryName(dir)
		}
	}
	return ""
}

func repositoryName(gitDir string) string {
	return strings.TrimSuffix(gitDir, string(filepath.Separator)+".git")
}
