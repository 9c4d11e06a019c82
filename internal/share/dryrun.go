package share

import (
	"slices"
	"strings"
)

// isDryRun reads the arguments of git push as git does: the last word on it counts, long options
// may be shortened, and short ones bundled.
func isDryRun(arguments []string) (dryRun bool) {
	for i := 0; i < len(arguments); i++ {
		word := arguments[i]
		shortens := func(option string, least int) bool { return len(word) >= least && strings.HasPrefix(option, word) }
		switch {
		case word == "--" || word == "--end-of-options":
			return dryRun
		case shortens("--dry-run", len("--dr")):
			dryRun = true
		case shortens("--no-dry-run", len("--no-dr")):
			dryRun = false
		case slices.ContainsFunc([]string{"--push-option", "--repo", "--receive-pack", "--exec", "--recurse-submodules"}, func(option string) bool { return shortens(option, len("--e")) }):
			i++
		case strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--"):
			flags, value, takesValue := strings.Cut(word, "o")
			if dryRun = dryRun || strings.Contains(flags, "n"); takesValue && value == "" {
				i++
			}
		}
	}
	return dryRun
}
