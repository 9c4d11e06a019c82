package setup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"provenance/hook"
	"provenance/internal/files"
	"provenance/internal/git"
)

// hidingRule names the ignore rule that keeps an agent from loading an extension, if there is one.
// git check-ignore would answer otherwise: the agent passes over rules that match a directory above.
func hidingRule(ctx context.Context, extension hook.Extension) (rule string) {
	dir, err := filepath.EvalSymlinks(filepath.Dir(extension.Path))
	if !extension.Ignorable || err != nil {
		return ""
	}
	for _, file := range ignoreFiles(ctx, dir) {
		text, _ := files.ReadOptional(file.path) // the agent cannot read it either
		above := strings.FieldsFunc(strings.TrimPrefix(dir, file.base), func(r rune) bool { return r == filepath.Separator })
		for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
			line = strings.TrimSpace(line)
			pattern := gitignore.ParsePattern(line, nil)
			if line == "" || line[0] == '#' || len(above) > 0 && pattern.Match(above, true) == gitignore.Exclude {
				continue
			}
			switch pattern.Match(append(above, filepath.Base(extension.Path)), false) {
			case gitignore.Exclude:
				rule = fmt.Sprintf("the rule %q in %s", line, file.path)
			case gitignore.Include:
				if len(above) == 0 || pattern.Match(above, true) == gitignore.NoMatch {
					rule = ""
				}
			}
		}
	}
	return rule
}

// ignoreFile holds rules whose paths are relative to base.
type ignoreFile struct{ path, base string }

// ignoreFiles returns the files whose rules reach into dir, weakest first.
func ignoreFiles(ctx context.Context, dir string) []ignoreFile {
	found := []ignoreFile{{filepath.Join(dir, ".gitignore"), dir}}
	checkout, inRepository := git.Locate(dir)
	if !inRepository {
		return found
	}
	for dir != checkout.Top {
		dir = filepath.Dir(dir)
		found = append([]ignoreFile{{filepath.Join(dir, ".gitignore"), dir}}, found...)
	}
	home, _ := os.UserHomeDir() // without one there is no such file
	personal, _ := readConfig(ctx, git.Repo{}, "--global", "--path", "core.excludesFile")
	personal = cmp.Or(personal, filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore"))
	return append([]ignoreFile{{personal, dir}, {filepath.Join(checkout.CommonDir, "info", "exclude"), dir}}, found...)
}
