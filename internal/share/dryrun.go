package share

import (
	"slices"
	"strings"
)

// pushOptionsWithValue may take the next word as their value, which is then no option whatever it looks like.
var pushOptionsWithValue = []string{"--push-option", "--repo", "--receive-pack", "--exec", "--recurse-submodules"}

// isDryRun reads the arguments of git push as git does: the last word on it counts, long options
// may be shortened, and short ones bundled.
func isDryRun(arguments []string) (dryRun bool) {
	for i := 0; i < len(arguments); i++ {
		word := arguments[i]
		takesValue := func(option string) bool { return shortens(word, option, len("--e")) }
		isBundle := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")

		switch {
		case word == "--" || word == "--end-of-options":
			return dryRun
		case shortens(word, "--dry-run", len("--dr")):
			dryRun = true
		case shortens(word, "--no-dry-run", len("--no-dr")):
			dryRun = false
		case slices.ContainsFunc(pushOptionsWithValue, takesValue):
			i++
		case isBundle:
			// What follows -o is its value: the rest of the bundle, or else the next word.
			flags, value, hasPushOption := strings.Cut(word, "o")
			dryRun = dryRun || strings.Contains(flags, "n")
			if hasPushOption && value == "" {
				i++
			}
		}
	}
	return dryRun
}

// shortens reports whether word is a start of option that has at least the given length.
func shortens(word, option string, minLength int) bool {
	return len(word) >= minLength && strings.HasPrefix(option, word)
}
