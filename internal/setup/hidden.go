package setup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"provenance/hook"
	"provenance/internal/base/files"
	"provenance/internal/git"
)

// hidingRule names the ignore rule that keeps an agent from loading an extension, if there is one.
// git check-ignore would answer otherwise: the agent passes over rules that match a directory above.
func hidingRule(ctx context.Context, extension hook.Extension) (rule string) {
	dir, err := filepath.EvalSymlinks(filepath.Dir(extension.Path))
	if !extension.Ignorable || err != nil {
		return ""
	}

	// The last rule that matches decides.
	for _, file := range ignoreFiles(ctx, dir) {
		isSeparator := func(r rune) bool { return r == filepath.Separator }
		dirParts := strings.FieldsFunc(strings.TrimPrefix(dir, file.base), isSeparator)

		for _, line := range file.rules() {
			switch effectOf(line, dirParts, filepath.Base(extension.Path)) {
			case gitignore.Exclude:
				rule = fmt.Sprintf("the rule %q in %s", line, file.path)
			case gitignore.Include:
				rule = ""
			}
		}
	}
	return rule
}

// effectOf applies a rule to the file name in a directory. One that matches the directory itself has no effect.
func effectOf(rule string, dirParts []string, name string) gitignore.MatchResult {
	pattern := gitignore.ParsePattern(rule, nil)
	if len(dirParts) > 0 && pattern.Match(dirParts, true) != gitignore.NoMatch {
		return gitignore.NoMatch
	}
	return pattern.Match(append(dirParts, name), false)
}

// ignoreFile holds rules whose paths are relative to base.
type ignoreFile struct{ path, base string }

func (f ignoreFile) rules() []string {
	text, _ := files.ReadOptional(f.path) // the agent cannot read it either

	var rules []string
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			rules = append(rules, line)
		}
	}
	return rules
}

// ignoreFiles returns the files whose rules reach into dir, weakest first.
func ignoreFiles(ctx context.Context, dir string) []ignoreFile {
	found := []ignoreFile{{filepath.Join(dir, ".gitignore"), dir}}
	checkout, inRepository := git.Locate(dir)
	if !inRepository {
		return found
	}

	for dir != checkout.Top {
		dir = filepath.Dir(dir)
		found = append(found, ignoreFile{filepath.Join(dir, ".gitignore"), dir})
	}
	found = append(found,
		ignoreFile{filepath.Join(checkout.CommonDir, "info", "exclude"), checkout.Top},
		ignoreFile{personalIgnoreFile(ctx), checkout.Top},
	)

	slices.Reverse(found)
	return found
}

// personalIgnoreFile holds the user's rules for all repositories.
func personalIgnoreFile(ctx context.Context) string {
	if path, _ := readConfig(ctx, git.Repo{}, "--global", "--path", "core.excludesFile"); path != "" {
		return path
	}

	home, _ := os.UserHomeDir() // without one there is no such file
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	return filepath.Join(config, "git", "ignore")
}
